"""A CA and an S3 server, both real, and both on loopback alone."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kingas_local.server import HOST, free_port
from tests.support.programs import program
from tests.support.waiting import eventually

S3_KEYS = {"AWS_ACCESS_KEY_ID": "kingas-tests", "AWS_SECRET_ACCESS_KEY": "a-secret-for-tests"}


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def _running(folder, port, command, env=None):
    with (folder / f"{port}.log").open("w") as log:
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder)} | (env or {})
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=environment)
    try:
        eventually(lambda: listening(port), within_s=120)
        yield
    finally:
        process.kill()
        process.wait()


def write_certificate(file, begins, ends):
    """One for 127.0.0.1 that signs itself. Gives its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Kingas tests")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, begins, ends)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]), critical=False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


@contextmanager
def pebble(folder, http_port, https_port):
    """Yields the settings that name it, and the URL of the root that it signs with. Every name leads to loopback."""
    acme, management, dns, dns_management = (free_port() for _ in range(4))
    now, day = datetime.now(UTC), timedelta(days=1)
    (folder / "key.pem").write_bytes(write_certificate(folder / "cert.pem", now - day, now + day))
    config = {"listenAddress": f"{HOST}:{acme}", "managementListenAddress": f"{HOST}:{management}"}
    config |= {
        "certificate": "cert.pem",
        "privateKey": "key.pem",
        "httpPort": http_port,
        "tlsPort": https_port,
    }
    (folder / "pebble.json").write_text(json.dumps({"pebble": config}))
    ca = program("pebble")
    names = [
        ca.with_name("pebble-challtestsrv"),
        f"-dns01={HOST}:{dns}",
        f"-management={HOST}:{dns_management}",
    ]
    names += ["-http01=", "-https01=", "-tlsalpn01=", f"-defaultIPv4={HOST}", "-defaultIPv6="]
    with ExitStack() as stack:
        stack.enter_context(_running(folder, dns_management, names))
        command = [ca, "-config=pebble.json", f"-dnsserver={HOST}:{dns}"]
        stack.enter_context(
            _running(folder, acme, command, {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"})
        )
        settings = {"acme_url": f"https://{HOST}:{acme}/dir", "acme_root": folder / "cert.pem"}
        yield settings, f"https://{HOST}:{management}/roots/0"


@contextmanager
def s3(folder):
    """Yields a repository in SeaweedFS, which takes `S3_KEYS`."""
    ports = {
        f"{part}.{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("port", "port.grpc")
    }
    credentials = [dict(zip(("accessKey", "secretKey"), S3_KEYS.values(), strict=True))]
    identity = {"name": "kingas", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = [program("weed"), "server", "-s3", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}"]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0", "-s3.config=s3.json", "-volume.max=50"]
    command += ["-master.volumeSizeLimitMB=16", "-volume.minFreeSpace=0"]
    command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
    with _running(folder, ports["s3.port"], [*command, *(f"-{name}={port}" for name, port in ports.items())]):
        yield f"s3:http://{HOST}:{ports['s3.port']}/kingas"
