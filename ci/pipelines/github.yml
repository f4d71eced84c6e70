# Copy to .github/workflows/, and name your runners in the places marked. docs/ci.md tells more.
name: OpenCL drivers

on:
  push:
    branches: [main]
  workflow_dispatch:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The oldest supported system, so that the package runs on the newer one too.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ci/fleet/build dist
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: dist/clquirks.tar.gz
          overwrite: true

  run:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include: # Your runners: a label of each, and its device, as for --require.
          - { label: nvidia, device: "gpu:NVIDIA" }
          - { label: amd, device: "gpu:AMD" }
    runs-on: [self-hosted, "${{ matrix.label }}"]
    timeout-minutes: 30
    env:
      LABEL: ${{ matrix.label }}
      DEVICE: ${{ matrix.device }}
    steps:
      - run: rm -rf clquirks matrices
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: tar -xzf clquirks.tar.gz
      - run: clquirks/share/clquirks/fleet/run matrices "$LABEL" "$DEVICE"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: matrix-${{ matrix.label }}
          path: matrices/
          overwrite: true

  # Nightly, from a new seed each time, once the runners have shown that they have their devices.
  fuzz:
    needs: run
    if: github.event_name == 'schedule'
    strategy:
      fail-fast: false
      matrix:
        include: # Your runners: a label of each, and its device, as for --device.
          - { label: nvidia, device: NVIDIA }
          - { label: amd, device: gfx }
    runs-on: [self-hosted, "${{ matrix.label }}"]
    timeout-minutes: 45
    env:
      DEVICE: ${{ matrix.device }}
    steps:
      - run: rm -rf clquirks findings
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: tar -xzf clquirks.tar.gz
      - run: clquirks/bin/clquirks fuzz --device "$DEVICE" --seconds 1800 --out findings
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: findings-${{ matrix.label }}
          path: findings/
          include-hidden-files: true
          overwrite: true

  watch:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      actions: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: tar -xzf clquirks.tar.gz
      - run: clquirks/share/clquirks/fleet/github-watch 900
        env:
          GH_TOKEN: ${{ github.token }}

  merge:
    needs: [build, run]
    if: always() && needs.build.result == 'success'
    runs-on: ubuntu-24.04
    outputs:
      site: ${{ steps.site.outcome }}
      artifact: pages-${{ github.run_attempt }}
    steps:
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq libuv1 libpugixml1v5
      - uses: actions/download-artifact@v4
        with:
          path: artifacts
      - run: tar -xzf artifacts/package/clquirks.tar.gz || tar -xzf artifacts/clquirks.tar.gz
      # Your runners' labels.
      - run: clquirks/share/clquirks/fleet/merge artifacts public nvidia amd
      - id: site
        if: always() && hashFiles('public/index.html') != ''
        uses: actions/upload-pages-artifact@v3
        with:
          name: pages-${{ github.run_attempt }} # A re-run keeps the artifacts of earlier attempts.
          path: public

  publish:
    needs: merge
    if: always() && needs.merge.outputs.site == 'success'
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
        with:
          artifact_name: ${{ needs.merge.outputs.artifact }}

  # The last two are for a fork of clquirks itself.
  release:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ci/release dist
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/
          overwrite: true

  # A hosted Windows runner has no driver, so that one is your own.
  systems:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            runner: ubuntu-24.04
            prepare: sudo apt-get update -qq && sudo apt-get install -y -qq libuv1 libpugixml1v5 pocl-opencl-icd && tar -xzf clquirks.tar.gz
            tree: clquirks
          - system: aarch64
            runner: ubuntu-24.04-arm
            prepare: sudo apt-get update -qq && sudo apt-get install -y -qq pocl-opencl-icd && tar -xzf clquirks-aarch64.tar.gz
            tree: clquirks-aarch64
          - system: windows
            runner: [self-hosted, windows]
            prepare: unzip -o clquirks-windows.zip
            tree: clquirks-windows
          - system: macos
            runner: macos-latest
            prepare: ci/build-on-macos
            tree: build
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: ${{ matrix.prepare }}
      - run: ${{ matrix.tree }}/bin/clquirks run --label ${{ matrix.system }} --out out
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: system-${{ matrix.system }}
          path: out/
          overwrite: true
