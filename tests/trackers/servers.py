"""HTTP servers on loopback that page, refuse and fail as each tracker does."""

import json
import re
import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "s3cret-t0ken"
PAGE_SIZE = 2
HANG_UP = "hang up"


class Item(NamedTuple):
    number: int
    label: str
    recent: bool = False  # changed since the last fetch


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict

    @property
    def has_token(self):
        return TOKEN in str(self)


class Server:
    """`faults` maps the number of a request, from 0, to the reply that it gets instead."""

    def __init__(self):
        self.items = [
            Item(number, "bug" if number % 2 else "enhancement") for number in range(1, 6)
        ]
        self.requests = []
        self.faults = {}
        self.private = False
        self.now = 1_700_000_000
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                request = Request(url.path, dict(parse_qsl(url.query)), dict(self.headers))
                reply = server.faults.get(len(server.requests)) or server.answer(request)
                server.requests.append(request)
                if reply != HANG_UP:
                    self.reply(*reply)

            def reply(self, status, body, headers=()):
                content = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response_only(status)
                self.send_header("Date", formatdate(server.now, usegmt=True))
                self.send_header("Content-Length", str(len(content)))
                for name, value in dict(headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        self._http = HTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def url(self, project="widget"):
        return self.address.format(origin=self.origin, project=project)

    def key(self, number):
        return str(number)

    def fail_from(self, first, reply):
        self.faults = dict.fromkeys(range(first, first + 50), reply)

    def listed(self, is_update, start):
        """One page of items, and whether more follow."""
        items = [item for item in self.items if item.recent or not is_update]
        return items[start : start + PAGE_SIZE], start + PAGE_SIZE < len(items)

    def link(self, request, **changes):
        query = urlencode({**request.query, **changes})
        return {"Link": f'<{self.origin}{request.path}?{query}>; rel="next"'}

    def forge_item(self, item):
        return {
            "number": item.number,
            "title": "A private title",
            "labels": [{"name": item.label}],
            "pull_request": None,
        }


class GitHub(Server):
    address, variable = "github+{origin}/acme/{project}", "GITHUB_TOKEN"
    host_variable = "GITHUB_SERVER_URL"

    def answer(self, request):
        login = request.headers.get("Authorization")
        if login not in (None, f"Bearer {TOKEN}"):
            return 401, {"message": "Bad credentials"}
        if request.path != "/api/v3/repos/acme/widget/issues" or (self.private and not login):
            return 404, {"message": "Not Found"}, {"X-GitHub-Request-Id": "1"}
        if "page" in request.query:
            return 422, {"message": "Pagination with the page parameter is not supported"}
        start = int(request.query.get("after", 0))
        items, more = self.listed("since" in request.query, start)
        shown = items if request.query.get("state") == "all" else []
        link = self.link(request, after=start + PAGE_SIZE) if more else {}
        return 200, [self.forge_item(item) for item in shown], link


class GitLab(Server):
    address, variable = "gitlab+{origin}/acme/tools/{project}", "GITLAB_TOKEN"
    host_variable = "GITLAB_HOST"
    merge_requests = (200, [])

    def answer(self, request):
        login = request.headers.get("PRIVATE-TOKEN")
        if login not in (None, TOKEN) or request.path == "/api/v4/version":
            return 401, {"message": "401 Unauthorized"}
        project, _, listing = request.path.rpartition("/")
        if project != "/api/v4/projects/acme%2Ftools%2Fwidget" or (self.private and not login):
            return 404, {"message": "404 Project Not Found"}
        if listing == "merge_requests":
            return self.merge_requests
        page = int(request.query.get("page", 1))
        items, more = self.listed("updated_after" in request.query, (page - 1) * PAGE_SIZE)
        body = [
            {"id": 900 + each.number, "iid": each.number, "labels": [each.label]} for each in items
        ]
        return 200, body, self.link(request, page=page + 1) if more else {}


class Gitea(Server):
    address, variable = "gitea+{origin}/git/acme/{project}", "GITEA_TOKEN"
    host_variable = "GITEA_URL"

    def answer(self, request):
        login = request.headers.get("Authorization")
        if request.path == "/git/api/v1/version":
            return 200, {"version": "1.25.0"}
        if login not in (None, f"token {TOKEN}"):
            return 401, {"message": "invalid username, password or token"}
        if request.path != "/git/api/v1/repos/acme/widget/issues" or (self.private and not login):
            return 404, {"message": "not found"}
        start = (int(request.query["page"]) - 1) * PAGE_SIZE
        items, _ = self.listed("since" in request.query, start)
        return 200, [self.forge_item(item) for item in items]


class JiraDataCenter(Server):
    address, variable = "{origin}/jira/browse/{project}-1", "JIRA_API_TOKEN"
    host_variable = "JIRA_URL"

    def url(self, project="widget"):
        return super().url(project.upper())

    def key(self, number):
        return f"WIDGET-{number}"

    def answer(self, request):
        login = request.headers.get("Authorization")
        if login not in (None, f"Bearer {TOKEN}"):
            return 401, b"<html>Unauthorized</html>"
        if '"WIDGET"' not in request.query["jql"] or (self.private and not login):
            return 400, {"errorMessages": ["The value does not exist for the field 'project'."]}
        if int(request.query.get("startAt", 0)) >= PAGE_SIZE:  # 10,000 on a real server
            return 500, {"message": "Search limit exceeded."}
        after = re.search(r'key > "WIDGET-(\d+)" ORDER BY key ASC$', request.query["jql"])
        items = [item for item in self.items if item.recent or not self.is_update(request)]
        items = [item for item in items if not after or item.number > int(after[1])]
        return 200, {"issues": self.issues(request, items[:PAGE_SIZE]), "total": len(items)}

    def is_update(self, request):
        return "updated >=" in request.query["jql"]

    def issues(self, request, items):
        if "issuetype" not in request.query.get("fields", ""):
            return [{"id": str(item.number)} for item in items]
        return [
            {"key": self.key(item.number), "fields": {"issuetype": {"name": item.label}}}
            for item in items
        ]


class JiraCloud(JiraDataCenter):
    api, login = "/jira/rest/api/2", f"Bearer {TOKEN}"

    def answer(self, request):
        login = request.headers.get("Authorization")
        if request.path != f"{self.api}/search/jql":
            return 410, {"errorMessages": ["The requested API has been removed."]}
        if login not in (None, self.login):
            return 200, {"issues": []}, {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}
        if '"WIDGET"' not in request.query["jql"] or (self.private and not login):
            return 200, {"issues": [], "isLast": True}
        start = int(request.query.get("nextPageToken", 0))
        items, more = self.listed(self.is_update(request), start)
        token = str(start + PAGE_SIZE) if more else None
        return 200, {
            "issues": self.issues(request, items),
            "nextPageToken": token,
            "isLast": not more,
        }


class Bugzilla(Server):
    address, variable = "{origin}/buglist.cgi?product={project}", "BUGZILLA_API_KEY"
    host_variable = "BUGZILLA_URL"

    def key(self, number):
        return f"bug {number}"

    def answer(self, request):
        login = request.query.get("api_key")
        if login not in (None, TOKEN):
            return 400, {"error": True, "message": f"The API key {login} is invalid."}
        if request.query["product"] != "widget" or (self.private and not login):
            return 200, {"bugs": []}
        items, _ = self.listed("last_change_time" in request.query, int(request.query["offset"]))
        severity = {"bug": "major", "enhancement": "enhancement"}
        return 200, {
            "bugs": [{"id": each.number, "severity": severity[each.label]} for each in items]
        }


SERVERS = [GitHub, GitLab, Gitea, JiraDataCenter, JiraCloud, Bugzilla]
