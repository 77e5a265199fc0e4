"""Service accounts, and each project's IAM policy."""

from tools.e2e.fake_google.store import ApiError, Json, Request, Store, digest


def handle_accounts(store: Store, request: Request) -> Json:
    path, _, action = request.path.partition(":")
    if path.endswith("/serviceAccounts"):
        return _create_account(store, path, request.body)
    account = store[path]
    if request.method == "DELETE":
        del store[path]
        return {}
    if action:
        account["disabled"] = action == "disable"
    elif request.method == "PATCH":
        for field in request.body["updateMask"].replace("display_name", "displayName").split(","):
            account[field] = request.body["serviceAccount"].get(field, "")
    return account


def _create_account(store: Store, collection: str, body: Json) -> Json:
    project = collection.split("/")[1]
    email = f"{body['accountId']}@{project}.iam.gserviceaccount.com"
    path = f"{collection}/{email}"
    store.require_free(path)
    identity = {"name": path, "email": email, "projectId": project, "uniqueId": str(int(digest(path)[:16], 16))}
    store[path] = body.get("serviceAccount", {}) | identity
    return store[path]


def handle_policies(store: Store, request: Request) -> Json:
    project, _, action = request.path.partition(":")
    policy = store.setdefault(f"{project}/iamPolicy", {"version": 1, "etag": "AAAA", "bindings": []})
    if action == "setIamPolicy":
        wanted = request.body["policy"]
        if wanted.get("etag") != policy["etag"]:
            raise ApiError(409, "There were concurrent policy changes")
        policy.update(bindings=wanted.get("bindings", []), etag=digest(policy["etag"])[:12])
    elif action != "getIamPolicy":
        raise ApiError(400, f"The fake does not serve {request.method} {request.path}")
    return policy
