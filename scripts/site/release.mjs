// Trunk's post-build hook: replaces the staged modules with the site.

import { cpSync, mkdirSync, rmSync } from "node:fs";
import { assemble, readAssets } from "./assemble.mjs";
import { BINDINGS } from "./bundle.mjs";
import { buildModules } from "./cargo.mjs";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("run this through `make site`");
rmSync(BINDINGS, { recursive: true, force: true });
cpSync(site, BINDINGS, { recursive: true });
rmSync(site, { recursive: true });
mkdirSync(site);
assemble({ data: readAssets(buildModules().outDir), site });
