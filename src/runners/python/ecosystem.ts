import type { Ecosystem } from '../ecosystem.ts';

export const python: Ecosystem = {
  name: 'python',
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'pytest.toml', 'tox.ini', 'manage.py'],
  signs: ['requirements.txt'],
  code: /\.pyi?$/,
  lockFiles: ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'],
  generatedFolders: ['__pycache__', '.tox', '.nox', '.venv'],
  generatedMarkers: ['pyvenv.cfg'],
  dependencyFolders: ['.venv', 'venv'],
  disposable: /^(__pycache__|\.\w+_cache)$|\.pyc$/,
  cacheVariables: ['UV_CACHE_DIR'],
  // Without these, `uv run` and `pixi run` first install packages and rewrite the lock file.
  variables: { UV_NO_SYNC: '1', PIXI_NO_INSTALL: 'true', PIXI_FROZEN: 'true' },
};
