# Builds the programs, the C library and the Python wheel for each system, tries each as a user
# would, and for a version's tag attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST_VERSION: "1.95"

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since what is built there needs its version of glibc.
          - { name: linux-x86_64, os: ubuntu-22.04 }
          - { name: linux-aarch64, os: ubuntu-22.04-arm }
          - { name: windows-x86_64, os: windows-2022 }
          - { name: macos-aarch64, os: macos-15 }
          - { name: macos-x86_64, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    env:
      PROGRAMS: dxil-tools-${{ matrix.name }}
      LIBRARY: dxil-c-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --profile minimal
          rustup default "$RUST_VERSION"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep --quiet --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

      - name: Build and try the programs
        env:
          # The archives are not to hold a copy of glibc, which has a licence of its own.
          DXIL_LINK_DYNAMICALLY: "1"
          # So that they need no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo install --locked --no-track --path . --root "target/$PROGRAMS"
          "target/$PROGRAMS/bin/dxil-dump" fixtures/forms/decal.dxil | cmp - fixtures/forms/decal.listing
          "target/$PROGRAMS/bin/dxil-validate" fixtures/forms/decal.dxil

      - name: Build and test the C library
        run: |
          cmake -S bindings/c -B target/c -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib
          cmake --build target/c --config Release
          ctest --test-dir target/c --build-config Release --output-on-failure
          cmake --install target/c --config Release --prefix "target/$LIBRARY"

      - name: Pack them
        working-directory: target
        run: |
          mkdir dist
          for package in "$PROGRAMS" "$LIBRARY"; do
            cp -R ../README.md ../LICENSE-* ../docs "$package"
            if [[ $RUNNER_OS == Windows ]]; then
              7z a "dist/$package.zip" "$package"
            else
              tar -czf "dist/$package.tar.gz" "$package"
            fi
          done

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --manifest-path bindings/python/Cargo.toml --out target/wheels --target-dir target/python
          manylinux: auto
          rust-toolchain: ${{ env.RUST_VERSION }}
      - name: Test the wheel
        run: |
          python -m pip install numpy pytest target/wheels/*.whl
          python -m pytest bindings/python
          cp target/wheels/*.whl target/dist

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: target/dist
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Attach everything to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          files=(*)
          sha256sum -- "${files[@]}" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "${files[@]}" SHA256SUMS
