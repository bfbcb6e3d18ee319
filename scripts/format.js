// `npm run format`

import { packageCommand, run } from "./shell.js";
import { setUp, setUpLinters } from "./toolchain.js";

setUp();
setUpLinters();
run("cargo", "fmt");
run(...packageCommand("@biomejs/biome/bin/biome", "check", "--write"));
