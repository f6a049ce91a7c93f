# The contract suite on the real systems that .ci/run can only imitate, or not even that.
name: platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Every system tests the jars of this one build.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: ./mvnw -B -ntp -pl samples -am -DskipTests package
      - name: Gather the jars
        run: |
          .ci/lib/contract-kit kit
          mkdir kit/samples
          cp samples/target/samples.jar kit/samples
      - name: Build the C program that checks Windows command lines
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends gcc-mingw-w64-x86-64-win32
          x86_64-w64-mingw32-gcc -municode -o kit/echo-wide.exe exec-api/src/test/c/echo-wide.c
      - uses: actions/upload-artifact@v7
        with:
          name: kit
          path: kit

  contract:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system:
          - {runner: windows-2025, engine: windows}
          - {runner: windows-2025, engine: portable}
          - {runner: macos-26, engine: portable}
          - {runner: ubuntu-24.04-arm, engine: linux}
          - {runner: ubuntu-24.04-arm, engine: portable}
    runs-on: ${{ matrix.system.runner }}
    timeout-minutes: 20
    env:
      ENGINE: -Dsafeexec.engine=${{ matrix.system.engine }}
    steps:
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: actions/download-artifact@v8
        with:
          name: kit
      # Not '*', which Git Bash would hand to java.exe as a wildcard for all files.
      - run: >-
          java "$ENGINE" -Dsafeexec.contract.echo=echo-wide.exe -Dsafeexec.contract.runs=2000
          -cp "$(printf "%s$SEPARATOR" *.jar)" @junit.args --select-package dev.safeexec.contract
          --select-class dev.safeexec.internal.os.windows.WindowsNativeTest
        env:
          SEPARATOR: ${{ runner.os == 'Windows' && ';' || ':' }}
      - run: java "$ENGINE" -jar samples/samples.jar tour

  alpine:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        engine: [linux, portable]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: kit
      - run: >-
          docker run --rm --init -v "$PWD:/kit" -w /kit eclipse-temurin:25-alpine
          java -Dsafeexec.engine=${{ matrix.engine }}
          -cp '*' @junit.args --select-package dev.safeexec.contract
