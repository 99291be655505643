"""An API that needs more than its spec says, in the ways that real ones do."""

import json
import re
from itertools import count

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def _record(*required, **properties):
    return {"type": "object", "properties": properties, **({"required": list(required)} if required else {})}


def _operation(name, status, answer=None, sent=None, *, public=False, also=()):
    def content(schema):
        return {"content": {"application/json": {"schema": schema}}} if schema else {}

    responses = {str(status): {"description": "", **content(answer)}}
    responses |= {str(each): {"description": ""} for each in also}
    body = {"requestBody": content(sent)} if sent else {}
    return {"operationId": name, "responses": responses, "security": [] if public else [{"key": []}], **body}


def _within(**parameters):
    return {
        "parameters": [
            {"name": k, "in": "path", "required": True, "schema": v} for k, v in parameters.items()
        ]
    }


_USER = _record("user", user=_record("email", "password", email=TEXT, password=TEXT))
_NEW_BOOK = _record("title", "code", title=TEXT, code={"type": "string", "pattern": "^[A-Z]{6}$"})
_BOOK = _record("id", "number", "title", "pages", id=NUMBER, number=NUMBER, title=TEXT, pages=NUMBER)
SPEC = {
    "openapi": "3.0.3",
    "info": {"title": "Library"},
    "components": {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "Authorization"}}},
    "paths": {
        "/users": {"post": _operation("register", 201, _record("email", email=TEXT), _USER, public=True)},
        "/users/login": {"post": _operation("login", 200, _record("token", token=TEXT), _USER, public=True)},
        "/shelves": {"post": _operation("addShelf", 201, None, _record("name", name=TEXT), also=[400])},
        "/shelves/{shelfId}": {
            **_within(shelfId=NUMBER),
            "get": _operation("showShelf", 200, _record(name=TEXT), also=[401, 404]),
            "delete": _operation("removeShelf", 204),
        },
        "/shelves/{shelfId}/books": {
            **_within(shelfId=NUMBER),
            "post": _operation("addBook", 201, _BOOK, _NEW_BOOK),
            "get": _operation("listBooks", 200, {"type": "array", "items": _BOOK}),
        },
        "/shelves/{shelfId}/books/{ref}": {
            **_within(shelfId=NUMBER, ref=NUMBER),
            "get": _operation("showBook", 200, _BOOK),
        },
        "/tags": {"post": _operation("addTag", 201, _record(name=TEXT), _record("name", name=TEXT))},
        "/tags/{name}": {
            **_within(name=TEXT),
            "put": _operation(
                "editTag", 200, _record(name=TEXT), _record("name", name=TEXT, description=TEXT)
            ),
            "delete": _operation("removeTag", 204),
        },
        "/catalogue": {"get": _operation("showCatalogue", 200)},
        "/statistics": {"get": _operation("showStatistics", 200)},
        "/reset": {"post": _operation("reset", 204)},
    },
}


class Library:
    def __init__(self):
        self.shelves = {1: {"name": "There before", "books": []}}
        self.tags = {"old": {"name": "old"}}
        self.paths = []
        self._users = {}
        self._ids = count(500)

    def __call__(self, handler, body):
        self.paths.append(handler.path)
        sent = json.loads(body or b"{}")
        line = f"{handler.command} {handler.path}"
        if handler.path.startswith("/users"):
            status, answer, *headers = self._sign_in(line, sent["user"])
        elif handler.headers.get("Authorization") != "Token t0ken-value":
            status, answer, *headers = 401, {"message": "Who are you?"}
        else:
            status, answer, *headers = self._answer(line, sent)
        labels = {"Content-Type": "application/json"} if answer is not None else {}
        return status, dict(headers) | labels, b"" if answer is None else json.dumps(answer).encode()

    def _sign_in(self, line, user):
        if line == "POST /users":
            self._users[user["email"]] = user["password"]
            return 201, {"email": user["email"]}
        known = self._users.get(user["email"]) == user["password"]
        return (200, {"token": "t0ken-value"}) if known else (401, {"message": "Wrong password"})

    def _answer(self, line, sent):
        if line == "POST /shelves":
            if missing := [key for key in ("name", "room") if key not in sent]:
                return 400, {"message": f"'{missing[0]}' is required"}
            self.shelves[number := next(self._ids)] = {"name": sent["name"], "books": []}
            return 201, None, ("Location", f"/shelves/{number}")
        if found := re.fullmatch(r"(\w+) /shelves/(\d+)(.*)", line):
            return self._on_shelf(found[1], int(found[2]), found[3], sent)
        if found := re.fullmatch(r"(\w+) /tags/?(.*)", line):
            if found[1] != "POST" and self.tags.pop(found[2], None) is None:
                return 404, {"message": "No such tag"}
            return (
                (204, None)
                if found[1] == "DELETE"
                else (201 if found[1] == "POST" else 200, self.tags.setdefault(sent["name"], sent))
            )
        moved = {
            "GET /catalogue": (301, None, ("Location", "/catalogue/")),
            "GET /catalogue/": (200, {"open": True}),
        }
        return moved.get(line, (500, {"message": "The abacus is broken"}))

    def _on_shelf(self, method, number, rest, sent):
        if (shelf := self.shelves.get(number)) is None:
            return 404, {"message": "No such shelf"}
        books = shelf["books"]
        if method == "DELETE":
            del self.shelves[number]
            return 204, None
        if method == "POST":
            books.append(
                {"id": next(self._ids), "number": len(books) + 1, "title": sent["title"], "pages": None}
            )
            return 201, books[-1]
        pages = {"": {"name": shelf["name"]}, "/books": books, **{f"/books/{b['number']}": b for b in books}}
        return (200, pages[rest]) if rest in pages else (404, {"message": "No such book"})
