// Builds dist/, which is not committed, whenever npm installs or packs these sources.
import { execSync } from 'node:child_process';
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_global_prefix, npm_package_name } = process.env;

// For `npm install -g GIT_URL`, npm prepares a temporary clone with a nested install that inherits --global. That
// skips the dev dependencies, and links the clone, soon to be deleted, to where the package is about to be unpacked.
if (_PACOTE_NO_PREPARE_ && npm_config_global === 'true') {
  execSync('npm install --global=false --prefix . --ignore-scripts --include=dev', { stdio: 'inherit' });
  const modules = join(npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const link = join(modules, npm_package_name);
  if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(link) === realpathSync('.')) {
    unlinkSync(link);
    mkdirSync(link);
  }
}

await import('./bundle.mjs');
