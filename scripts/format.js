// `npm run format`

import { run, runPackage } from "./shell.js";
import { setUp, setUpLinters } from "./toolchain.js";

setUp();
setUpLinters();
run("cargo", "fmt");
runPackage("@biomejs/biome/bin/biome", "check", "--write");
