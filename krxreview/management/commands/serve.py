import os
import time
from argparse import ArgumentParser, Namespace

from django.conf import settings

from core.commands import ProductCommand, Result, add_json
from core.jobs.runner import run_forever
from core.projects.links import first_operator_link
from krxreview.server import DEFAULT_PORT, LOOPBACK, free_port, public_address, web_server

MOST_WEB_WORKERS = 4


class Command(ProductCommand):
    help = "Run the web server and, unless REDIS_URL hands them to Celery workers, the jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=LOOPBACK, metavar="H", help=f"default: {LOOPBACK}")
        parser.add_argument("--port", default=DEFAULT_PORT, type=int, metavar="N", help=f"default: {DEFAULT_PORT}")
        parser.add_argument("--public-url", default=settings.PUBLIC_URL, metavar="URL", help="the address people open")
        add_json(parser)

    def run(self, options: Namespace) -> None:
        port = free_port(options.host, options.port)
        address = settings.PUBLIC_URL = public_address(options.host, port, options.public_url)
        workers = min(os.cpu_count() or 1, MOST_WEB_WORKERS)
        with web_server(host=options.host, port=port, address=address, workers=workers, env={}):
            link = first_operator_link()
            welcome = f"\nFirst admin, sign in here (the link works once): {link}" if link else ""
            self.show(options, Result({"url": address, "link": link}, f"krxreview is at {address}{welcome}"))
            while settings.REDIS_URL:
                time.sleep(3600)
            run_forever()
