"""A mock name server, which becomes the only one that the programs under test know."""

import os
from contextlib import contextmanager

from dnslib import RCODE, RR, DNSError
from dnslib.server import DNSLogger, DNSServer

from commands import run

SEARCH_DOMAIN = "games.test"


class NameServer:
    def __init__(self):
        self.records = []
        self.failure = None  # "silence", or the name of a response code, for every question

    def publish(self, *lines):
        """Replaces the records with these lines of a zone file."""
        self.records = RR.fromZone("\n".join(lines))

    def resolve(self, request, _handler):
        if self.failure == "silence":
            raise DNSError("the server sends no reply after this error")
        reply = request.reply()
        named = [record for record in self.records if record.rname == request.q.qname]
        if self.failure or not named:
            reply.header.rcode = getattr(RCODE, self.failure or "NXDOMAIN")
        else:
            reply.add_answer(*(record for record in named if record.rtype == request.q.qtype))
        return reply


@contextmanager
def serve_names(folder, hosts=""):
    """`hosts` is the text of /etc/hosts."""
    assert os.environ.get("SIGHTLINE_ISOLATED"), "run this through test_isolated.py"
    files = {"resolv.conf": f"nameserver 127.0.0.1\nsearch {SEARCH_DOMAIN}\n",
             "nsswitch.conf": "hosts: files dns\n", "hosts": hosts}
    for name, text in files.items():
        (folder / name).write_text(text)
        run("mount", "--bind", folder / name, f"/etc/{name}")
    names = NameServer()
    server = DNSServer(names, "127.0.0.1", 53, logger=DNSLogger("error"))
    server.start_thread()
    try:
        yield names
    finally:
        server.stop()
        server.server.server_close()
