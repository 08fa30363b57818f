"""The OpenAPI description as one page, with no script and nothing to fetch."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Template

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{{ info.title }}</title>
<style>
body { font: 1rem/1.5 system-ui; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
td { padding: .2rem 1.5rem .2rem 0; vertical-align: top }
</style>
{% macro body(part) -%}
{% set name = (part.content or {}).get("application/json", {}).get("schema", {}).get("$ref", "").split("/")[-1] -%}
{% if name %}<a href="#{{ name }}">{{ name }}</a>{% endif %}
{%- endmacro %}
<h1>{{ info.title }} {{ info.version }}</h1>
<p>For tools: <a href="openapi.json">openapi.json</a>
{% for path, methods in paths.items() %}{% for method, operation in methods.items() %}
<h2>{{ method | upper }} {{ path }}</h2>
<p>{{ operation.description }}{% if operation.requestBody %} Send a {{ body(operation.requestBody) }}.{% endif %}
<table>{% for status, response in operation.responses.items() %}
<tr><td>{{ status }}<td>{{ response.description }}<td>{{ body(response) }}{% endfor %}
</table>
{% endfor %}{% endfor %}
{% for name, schema in components.schemas.items() %}
<h2 id="{{ name }}">{{ name }}</h2>
<table>{% for key, field in schema.properties.items() %}
<tr><td><code>{{ key }}</code><td>{{ field.type or field.anyOf[0].type }}<td>{{ field.description }}{% endfor %}
</table>
{% endfor %}
"""


def docs_page(description: Mapping[str, Any]) -> str:
    template: Template = Template(_PAGE, autoescape=True)
    return template.render(description)
