name: Publish

on:
  workflow_run:
    workflows: [Test]
    types: [completed]
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write # For the branch that Binder and Colab open.
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    # Only this repository's own pushes: a fork's pull request may come from a branch named main.
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.event == 'push')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      ESNLAB_REPOSITORY: ${{ github.repository }}
      ESNLAB_NOTEBOOKS: notebooks
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.workflow_run.head_sha || github.sha }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - id: pages
        uses: actions/configure-pages@v6
      - run: make book && bash .ci/send-out-notebooks
        env:
          ESNLAB_SITE: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - id: deploy
        uses: actions/deploy-pages@v5
