# Publishes the documentation site. In the repository's settings, set the source of Pages to GitHub Actions.
name: Docs

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: bin/site
      - id: deploy
        uses: actions/deploy-pages@v4
