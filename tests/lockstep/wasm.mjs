// Prints what native.rs does, from the WebAssembly module that is its first argument.
import { readFileSync } from "node:fs";

const [module, ...seeds] = process.argv.slice(2);
const { play, last_save } = (await WebAssembly.instantiate(readFileSync(module))).instance.exports;
const hex = (hash) => BigInt.asUintN(64, hash).toString(16).padStart(16, "0");
for (const seed of seeds) console.log(seed, hex(play(Number(seed))), hex(last_save()));
