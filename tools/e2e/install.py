"""The rig's programs. Each function returns a path in the user's cache, and installs what is missing."""

import shutil
import subprocess
import sys
from pathlib import Path

from tools.setup import cached, go, has_go, run, say

BRIDGE_VERSION = "3.145.0"
GOOGLE_PROVIDER_VERSION = "7.33.0"
OPENTOFU_VERSION = "1.11.5"
OPENSTACK_PROVIDER_VERSION = "3.4.0"
KUBERNETES_PROVIDER_MODULE = "github.com/pulumi/pulumi-kubernetes/provider/v4"
KUBERNETES_PROVIDER_COMMIT = "v4.0.0-20260115033456-f47bc2d6f199"
KUBERNETES_VERSION = "1.34.3"
ETCD_VERSION = "3.4.16"

# The module's own `main` embeds a file that its release process generates.
KUBERNETES_PROVIDER_MAIN = f"""package main

import (
	_ "embed"
	"os"

	"{KUBERNETES_PROVIDER_MODULE}/pkg/provider"
)

//go:embed schema.json
var schema []byte

func main() {{ provider.Serve("kubernetes", os.Getenv("KUBERNETES_PLUGIN_VERSION"), schema, nil) }}
"""


def _start_go_module(folder: Path, announcement: str) -> None:
    if not has_go():
        sys.exit("The end-to-end tests need Go 1.27 or newer on PATH, to build the real providers.")
    say(announcement)
    go("mod", "init", "tools", cwd=folder)


def take_from_conda_forge(folder: Path, packages: list[str], files: dict[str, str]) -> None:
    """Keeps a few self-contained programs of a conda environment: `files` maps each one's name to its glob."""
    if not shutil.which("micromamba"):
        sys.exit("The end-to-end tests need micromamba on PATH, to install programs from conda-forge.")
    say(f"Installing {', '.join(packages)} from conda-forge")
    prefix = folder / "environment"
    run("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", *packages)
    for name, pattern in files.items():
        shutil.move(next(prefix.glob(pattern)), folder / name)
    shutil.rmtree(prefix)


def bridge() -> Path:
    def fill(folder: Path) -> None:
        package = "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic"
        _start_go_module(folder, "Building Pulumi's Terraform bridge (about 2 minutes)")
        go("get", "-tool", f"{package}@v{BRIDGE_VERSION}", cwd=folder)
        go("build", "-ldflags", "-s -w", "-o", "bridge", package, cwd=folder)

    return cached(f"bridge-{BRIDGE_VERSION}", fill) / "bridge"


def google_provider() -> Path:
    name = "terraform-provider-google"

    def fill(folder: Path) -> None:
        take_from_conda_forge(folder, [f"{name}={GOOGLE_PROVIDER_VERSION}"], {name: f"plugins/**/{name}_v*"})

    return cached(f"{name}-{GOOGLE_PROVIDER_VERSION}", fill) / name


def opentofu() -> Path:
    def fill(folder: Path) -> None:
        take_from_conda_forge(folder, [f"opentofu={OPENTOFU_VERSION}"], {"tofu": "bin/tofu"})

    return cached(f"opentofu-{OPENTOFU_VERSION}", fill) / "tofu"


def openstack_provider() -> Path:
    name = "terraform-provider-openstack"

    def fill(folder: Path) -> None:
        package = f"github.com/{name}/{name}/v3"
        _start_go_module(folder, "Building the OpenStack provider (under a minute)")
        go("get", "-tool", f"{package}@v{OPENSTACK_PROVIDER_VERSION}", cwd=folder)
        go("build", "-ldflags", "-s -w", "-o", name, package, cwd=folder)

    return cached(f"{name}-{OPENSTACK_PROVIDER_VERSION}", fill) / name


def kubernetes_provider() -> Path:
    name = "pulumi-resource-kubernetes"

    def fill(folder: Path) -> None:
        _start_go_module(folder, "Building the Kubernetes provider (up to 8 minutes)")
        go("get", f"{KUBERNETES_PROVIDER_MODULE}/pkg/provider@{KUBERNETES_PROVIDER_COMMIT}", cwd=folder)
        locate = ["go", "list", "-m", "-f", "{{.Dir}}", KUBERNETES_PROVIDER_MODULE]
        module = Path(subprocess.check_output(locate, cwd=folder, text=True).strip())
        shutil.copyfile(module / "cmd" / name / "schema.json", folder / "schema.json")
        (folder / "main.go").write_text(KUBERNETES_PROVIDER_MAIN)
        go("build", "-ldflags", "-s -w", "-o", name, ".", cwd=folder)

    return cached(f"{name}-{KUBERNETES_PROVIDER_COMMIT}", fill) / name


def kubernetes_programs() -> Path:
    """A folder with etcd, kube-apiserver and kubectl."""

    def fill(folder: Path) -> None:
        packages = [f"kubernetes-{part}={KUBERNETES_VERSION}" for part in ("server", "client")]
        programs = {name: f"bin/{name}" for name in ("etcd", "kube-apiserver", "kubectl")}
        take_from_conda_forge(folder, [*packages, f"etcd={ETCD_VERSION}"], programs)

    return cached(f"kubernetes-{KUBERNETES_VERSION}", fill)


def openstack_packages() -> Path:
    """Debian's Keystone and Nova, unpacked: installing them would also upgrade systemd and add services."""

    def fill(folder: Path) -> None:
        say("Unpacking Debian's Keystone and Nova (under a minute)")
        archives = folder / "archives"
        (archives / "partial").mkdir(parents=True)
        run("apt-get", "update")
        download = ["install", "--yes", "--download-only", "--no-install-recommends"]
        run("apt-get", *download, "-o", f"Dir::Cache::archives={archives}", "python3-keystone", "python3-nova")
        run("apt-get", "download", "nova-common", cwd=archives)
        for package in archives.glob("*.deb"):
            run("dpkg-deb", "--extract", package, folder)
        shutil.rmtree(archives)

    return cached("openstack-zed", fill)


def actionlint() -> Path:
    def fill(folder: Path) -> None:
        take_from_conda_forge(folder, ["actionlint"], {"actionlint": "bin/actionlint"})

    return cached("actionlint", fill) / "actionlint"


def everything() -> None:
    for part in (
        google_provider,
        opentofu,
        kubernetes_programs,
        openstack_packages,
        actionlint,
        bridge,
        openstack_provider,
        kubernetes_provider,
    ):
        part()
