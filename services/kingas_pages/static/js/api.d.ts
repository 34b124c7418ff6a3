// Every body of the API is `Api.Name` in any module, under the name that /openapi.json gives it.

export * from "/static/js/client/client.js";
export as namespace Api;
