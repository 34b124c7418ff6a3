// Swagger UI does not show what our `x-` members say, so they are put into the descriptions.

const spec = await (await fetch("/openapi.json")).json();

for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
  operation.description += `\n\nFor: ${operation["x-roles"].join(", ")}.`;
}
const codes = Object.entries(spec["x-error-codes"]).map(
  ([code, { statuses, description }]) => `| \`${code}\` | ${statuses.join(", ")} | ${description} |`,
);
spec.tags.push({ name: "errors", description: ["| Code | Status | Meaning |", "|-|-|-|", ...codes].join("\n") });
spec.info.description +=
  "\n\nGenerate a client from [/openapi.json](/openapi.json). [/asyncapi.json](/asyncapi.json) describes the WebSocket.";

SwaggerUIBundle({ spec, dom_id: "#viewer", deepLinking: true, displayOperationId: true, validatorUrl: null });
