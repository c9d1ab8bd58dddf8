// Bundles the engine's JavaScript for browsers as one small module, dist/web/engine-web.js.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const { outputFiles } = await build({
  entryPoints: [pathTo("src/engine-web.ts")],
  bundle: true,
  format: "esm",
  target: "es2022",
  // Names are kept, because each error takes its `name` from its class.
  minifyWhitespace: true,
  minifySyntax: true,
  write: false,
});

mkdirSync(pathTo("dist/web"), { recursive: true });
mkdirSync(pathTo("build"), { recursive: true });
// The rest of the package is CommonJS.
writeFileSync(pathTo("dist/web/package.json"), '{ "type": "module" }\n');
// A rename, so that a page that is loading never reads half of the file.
writeFileSync(pathTo("build/engine-web.js"), outputFiles[0].contents);
renameSync(pathTo("build/engine-web.js"), pathTo("dist/web/engine-web.js"));
