"""IAM policies, and how users and service accounts are authenticated."""

import json
from collections.abc import Iterator
from typing import Any

from clusterguard.core.fields import Field, Problem
from clusterguard.platforms.conditions import Condition, Site, any_of, is_set
from clusterguard.platforms.kops.kinds import CLUSTER
from clusterguard.platforms.kops.situations import always, arn, kops_table, on
from clusterguard.platforms.rows import at_least_one, at_most_one, excludes, formatted, keys, needs, required
from clusterguard.platforms.tables import Row, under
from clusterguard.platforms.text_formats import Format, pattern

_ROLES = ("master", "control-plane", "apiserver", "node", "bastion", "etcd", "scheduler", "kubecontrollermanager")
_ROLE = Format("a role in lower case", "node", lambda text: text in _ROLES)
_DISCOVERY_STORE = pattern(
    "the URL of a bucket, with no dot in its name on S3",
    "s3://example-oidc/prod",
    r"(s3|do|hos|linode|scw)://[^./]+(/.*)?|(gs|memfs)://.+",
)
_LACKS_CRD = Condition(
    "`identityMappings` is set",
    lambda site: site.field("identityMappings").items() and "CRD" not in site.field("backendMode").text,
)


def _statements(policy: Field, site: Site) -> Iterator[Problem]:
    remedy = 'Write a list such as `[{"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": ["*"]}]`.'
    try:
        statements = json.loads(policy.text) or []
    except ValueError, RecursionError:
        yield policy.problem("This is not JSON.", remedy)
        return
    if not isinstance(statements, list) or not all(isinstance(each, dict) for each in statements):
        yield policy.problem("This must be a list of statements, and not a whole policy.", remedy)
    elif any(_effect(each) not in ("Allow", "Deny") for each in statements):
        yield policy.problem("Each statement needs an Effect of Allow or Deny.", remedy)


def _effect(statement: dict[str, Any]) -> Any:
    """Go's JSON decoder ignores the case of keys."""
    return {key.lower(): value for key, value in statement.items()}.get("effect")


def _repeated_accounts(accounts: Field, site: Site) -> Iterator[Problem]:
    seen = set()
    for account in accounts.items():
        name = (account["namespace"].text, account["name"].text)
        if name in seen:
            yield account.problem("This service account is listed already.", "Merge the two items.")
        seen.add(name)


ACCESS = kops_table(
    "kops-iam-invalid",
    CLUSTER,
    "kOps reads the policies, roles and ARNs that it passes on to IAM.",
    keys("spec.{additionalPolicies,externalPolicies}", _ROLE),
    Row("spec.additionalPolicies.*", _statements).even_empty(),
    formatted("spec.externalPolicies.*[]", arn("a policy", "policy")),
    Row("spec.iam.serviceAccountExternalPermissions", _repeated_accounts),
    under(
        "spec.iam.serviceAccountExternalPermissions[]",
        required("{name,namespace,aws}"),
        at_least_one("aws", "policyARNs", "inlinePolicy"),
        at_most_one("aws", "policyARNs", "inlinePolicy"),
    ),
    under(
        "spec.serviceAccountIssuerDiscovery",
        formatted("discoveryStore", _DISCOVERY_STORE),
        excludes("discoveryStore", is_set("discoveryService")),
        under("discoveryService", required("url")),
        needs("enableAWSOIDCProvider", any_of(is_set("discoveryStore"), is_set("discoveryService"))),
    ),
    under(
        "spec.authentication.aws",
        always("backendMode", "This must include CRD.").when(_LACKS_CRD).fix("Add CRD to it."),
        under("identityMappings[]", required("arn"), formatted("arn", arn("a role or a user", "role", "user"))),
    ).when(on("aws")),
)
