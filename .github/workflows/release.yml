# A tag such as v1.2.3 becomes a release with the packed package attached.
# It is also published to npm once the repository has the secret NPM_TOKEN.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  # For npm's provenance statement.
  id-token: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Check that the tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Build and test
        run: npm ci && npm test
      - name: Pack
        # The package is built by now. With `prepare` still in it, npm 12 would warn of a blocked script.
        run: |
          npm pkg delete scripts workspaces devDependencies
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
      - name: Attach
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./keepgreen-*.tgz --verify-tag --generate-notes
      - name: Publish
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          if [ -z "$NPM_TOKEN" ]; then
            echo "Not published to npm: the secret NPM_TOKEN is not set."
            exit 0
          fi
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken=$NPM_TOKEN"
          npm publish ./keepgreen-*.tgz --provenance --access public
