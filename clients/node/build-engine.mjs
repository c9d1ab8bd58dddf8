// Builds dist/sightline.wasm from the C sources of this checkout. Without the sources or a
// WebAssembly toolchain it says so and succeeds, since the HTTP client needs neither.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const toolchain = pathTo("../../server/embed/wasm/toolchain.cmake");
const folder = pathTo("build/wasm");
const output = pathTo("dist/sightline.wasm");

const succeeds = (command, ...options) => spawnSync(command, options).status === 0;

function hasToolchain() {
  const probe = spawnSync("clang", ["--target=wasm32-wasi", "-xc", "-", "-o", `${folder}/probe`], {
    input: "#include <stdlib.h>\nint main(void) { return EXIT_SUCCESS; }\n",
  });
  return probe.status === 0 && succeeds("cmake", "--version");
}

/** Returns what the build lacks, if anything. Only root installs, so that npm never prompts. */
function prepare() {
  if (!existsSync(toolchain)) {
    return "its C sources are missing, because this folder is not in a Sightline checkout";
  }
  mkdirSync(folder, { recursive: true });
  // Without wasm-opt the module works the same, but is larger.
  if (process.getuid?.() === 0 && !(hasToolchain() && succeeds("wasm-opt", "--version"))) {
    spawnSync(pathTo("../../deploy/packages"), ["wasm"]);
  }
  if (hasToolchain()) {
    return undefined;
  }
  return "it needs cmake, clang, lld, wasi-libc and clang's wasm32 runtime. On Debian or Ubuntu, `deploy/packages wasm` installs them";
}

function build() {
  const options = [folder, `-DCMAKE_TOOLCHAIN_FILE=${toolchain}`];
  const result = spawnSync(pathTo("../../deploy/build"), options, { encoding: "utf8" });
  if (result.status !== 0) {
    console.error(result.stderr ?? result.error);
    process.exit(1);
  }
  // A rename, so that a program that is starting never reads half of the file.
  copyFileSync(`${folder}/sightline.wasm`, `${folder}/finished.wasm`);
  renameSync(`${folder}/finished.wasm`, output);
}

const lack = prepare();
if (lack) {
  rmSync(output, { force: true });
  console.warn(`sightline-client: built the HTTP client, but not the WebAssembly engine: ${lack}.`);
} else {
  build();
}
