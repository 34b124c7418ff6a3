// What the server puts before service-worker.js.

declare const RELEASE: { name: string; files: string[] };
