"""The OpenAPI description as a page to read, with no script and nothing from another site."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Environment, FileSystemLoader

router = APIRouter(include_in_schema=False)

_HERE = Path(__file__).parent
_templates = Environment(loader=FileSystemLoader(_HERE), autoescape=True)


@router.get("/docs")
async def read_reference(request: Request) -> HTMLResponse:
    template = _templates.get_template("reference.html")
    return HTMLResponse(template.render(api=request.app.openapi(), type_of=_type_of))


@router.get("/docs.css")
async def read_style() -> FileResponse:
    return FileResponse(_HERE / "reference.css")


def _type_of(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " or ".join(map(_type_of, schema["anyOf"]))
    if schema.get("type") == "array":
        return f"list of {_type_of(schema['items'])}"
    return str(schema.get("type", "any"))
