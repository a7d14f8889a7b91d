// Installs the pinned packages when any is missing or of another version, so that a fresh clone needs one command.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const installed = ([name, version]) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && read(manifest).version === version;
};

if (!Object.entries(read("package.json").devDependencies).every(installed)) {
  execSync("npm ci --include=dev --ignore-scripts", { stdio: "inherit" });
}
