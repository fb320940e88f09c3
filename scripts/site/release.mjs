// Trunk's post-build hook: replaces the staged modules with the site.

import { cpSync, mkdirSync, rmSync } from "node:fs";
import { assemble, readAssets } from "./assemble.mjs";
import { buildModules } from "./cargo.mjs";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("run this through `make site`");
const bindings = "target/bindings";
rmSync(bindings, { recursive: true, force: true });
cpSync(site, bindings, { recursive: true });
rmSync(site, { recursive: true });
mkdirSync(site);
assemble({ bindings, data: readAssets(buildModules().outDir), site });
