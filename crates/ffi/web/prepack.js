// Puts the module and the licenses in this folder. SIDESTEP_WASM names a module that is built already.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";

function build() {
  const cargo = "build --release -p sidestep-ffi --target wasm32-unknown-unknown --target-dir ../../../target";
  execFileSync("cargo", cargo.split(" "), { stdio: ["ignore", process.stderr, "inherit"] });
  return "../../../target/wasm32-unknown-unknown/release/sidestep_ffi.wasm";
}

copyFileSync(process.env.SIDESTEP_WASM ?? build(), "sidestep_ffi.wasm");
for (const license of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${license}`, license);
