// The API reference, drawn from the server's own OpenAPI description.

import { byId, element } from "./dom.js";

const api = await (await fetch("openapi.json")).json();
const BOUNDS = { minimum: "from", maximum: "up to", maxItems: "most items", default: "default" };

const resolve = (schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema);
const schemaOf = (body) => body?.content?.["application/json"]?.schema;

function outline(given, indent = "") {
  const schema = resolve(given);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map((choice) => outline(choice, indent)).join(" | ");
  if (schema.enum || schema.const)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `[${outline(schema.items, indent)}]`;
  if (!schema.properties) return schema.type ?? "any";
  const lines = Object.entries(schema.properties).map(([name, field]) => {
    const bounds = Object.entries(BOUNDS).flatMap(([key, words]) =>
      key in field ? `${words} ${field[key]}` : [],
    );
    const note = [field.description, bounds.join(", ")].filter(Boolean).join(" ");
    const mark = schema.required?.includes(name) ? "" : "?";
    return `${indent}  ${name}${mark}: ${outline(field, `${indent}  `)}${note && `  // ${note}`}\n`;
  });
  return `{\n${lines.join("")}${indent}}`;
}

function example(path, request) {
  const curl = `curl ${new URL(path.slice(1), location.href)}`;
  if (!request) return curl;
  const { properties, required } = resolve(request);
  const body = Object.fromEntries(required.map((name) => [name, properties[name].examples[0]]));
  return `${curl} -H 'Content-Type: application/json' \\\n  -d '${JSON.stringify(body).replaceAll("'", "'\\''")}'`;
}

function route({ path, method, description, requestBody, responses }) {
  const [request, answer] = [schemaOf(requestBody), schemaOf(responses[200])];
  const blocks = {
    Example: example(path, request),
    Request: request && outline(request),
    Answer: answer && outline(answer),
  };
  return element(
    "details",
    { class: "card" },
    element(
      "summary",
      {},
      element("code", {}, `${method.toUpperCase()} ${path}`),
      element("span", {}, description),
    ),
    Object.entries(blocks).flatMap(([title, text]) =>
      text ? [element("h3", {}, title), element("pre", {}, text)] : [],
    ),
  );
}

const routes = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);
for (const family of new Set(routes.map(({ tags }) => tags[0]))) {
  byId("routes").append(
    element("h2", {}, family),
    ...routes.filter(({ tags }) => tags[0] === family).map(route),
  );
}
