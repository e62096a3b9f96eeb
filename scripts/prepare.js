// What `npm pack` and an install from git run: builds the addon, for which libnode is not needed.
import { buildAddon } from "./lib/build.js";

buildAddon();
