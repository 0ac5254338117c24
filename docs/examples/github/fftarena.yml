# Fails a pull request that makes a plug-in wrong, less accurate or slower. Copy this file to
# .github/workflows/, and set the values under `env`.
name: fftarena

on: pull_request

permissions:
  contents: read

env:
  # The URL of fftarena's wheel, or its path in your repository.
  WHEEL: ci/fftarena-0.2.0-py3-none-manylinux_2_28_x86_64.whl
  # The folder with the plug-in's CMakeLists.txt, the file that it builds, and its variants.
  PLUGIN_SOURCE: .
  PLUGIN_FILE: radix2.so
  VARIANTS: radix2
  # The arguments of `fftarena verify`, and those of `fftarena race`: a few cases that matter.
  VERIFY: fft 1..1024 --precision f64
  RACE: fft 4096 --precision f64

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base

      - name: Install fftarena
        working-directory: new
        run: |
          python3 -m venv "$RUNNER_TEMP/fftarena"
          "$RUNNER_TEMP/fftarena/bin/pip" install --quiet "$WHEEL"
          echo "$RUNNER_TEMP/fftarena/bin" >>"$GITHUB_PATH"

      - name: Build the plug-in at the head and at the base
        run: |
          build() {
            cmake -S "$1/$PLUGIN_SOURCE" -B "build/$1" -DCMAKE_BUILD_TYPE=Release \
              -Dfftarena_DIR="$(fftarena --cmake-dir)" && cmake --build "build/$1" --parallel
          }
          build new
          # The pull request may be the one that adds the plug-in, or mends its build.
          build base || echo "::warning::The plug-in does not build at the base."

      - name: Verify
        run: |
          read -ra arguments <<<"$VERIFY"
          printf '## fftarena verify\n\n' >>"$GITHUB_STEP_SUMMARY"
          fftarena verify "${arguments[@]}" --plugin "build/new/$PLUGIN_FILE" --variant "$VARIANTS" \
            --quiet --out results/verify --junit verify.xml 2>&1 |
            sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Race
        run: |
          if [[ ! -e build/base/$PLUGIN_FILE ]]; then
            printf '\nThere was no race, since the base has no plug-in.\n' >>"$GITHUB_STEP_SUMMARY"
            exit 0
          fi
          read -ra arguments <<<"$RACE"
          code=0
          fftarena race "${arguments[@]}" --variant "$VARIANTS" --out results/race \
            --base "build/base/$PLUGIN_FILE" --new "build/new/$PLUGIN_FILE" || code=$?
          { echo && cat results/race/comparison.md; } >>"$GITHUB_STEP_SUMMARY"
          # To fail on a race that could not tell, drop this.
          if ((code == 3)); then
            echo "::warning::The race could not tell whether the change is slower."
            code=0
          fi
          exit "$code"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fftarena
          path: |
            results
            verify.xml
