# Include from .gitlab-ci.yml, and name your runners in the places marked. docs/ci.md tells more.
stages: [build, run, merge, publish, fuzz, release]

build:
  stage: build
  image: debian:12
  script:
    - ci/fleet/build dist
  artifacts:
    paths: [dist/clquirks.tar.gz]

run:
  stage: run
  parallel:
    matrix: # Your runners: a tag of each, and its device, as for --require.
      - { LABEL: nvidia, DEVICE: "gpu:NVIDIA" }
      - { LABEL: amd, DEVICE: "gpu:AMD" }
  tags: [$LABEL]
  timeout: 30m
  variables:
    GIT_STRATEGY: none
  script:
    - rm -rf clquirks matrices
    - tar -xzf dist/clquirks.tar.gz
    - clquirks/share/clquirks/fleet/run matrices "$LABEL" "$DEVICE"
  artifacts:
    when: always
    paths: [matrices/]
    reports:
      junit: matrices/*/junit.xml

merge:
  stage: merge
  image: debian:12
  when: always
  script:
    - apt-get update -qq && apt-get install -y -qq libuv1 libpugixml1v5
    - tar -xzf dist/clquirks.tar.gz
    # Your runners' tags.
    - clquirks/share/clquirks/fleet/merge matrices public nvidia amd
  artifacts:
    when: always
    paths: [public/]

pages:
  stage: publish
  image: debian:12
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  dependencies: [merge]
  script:
    - test -f public/index.html
  artifacts:
    paths: [public/]

# Add a nightly schedule to the project. Each night starts from a new seed.
fuzz:
  stage: fuzz
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  dependencies: [build]
  parallel:
    matrix: # Your runners: a tag of each, and its device, as for --device.
      - { LABEL: nvidia, DEVICE: NVIDIA }
      - { LABEL: amd, DEVICE: gfx }
  tags: [$LABEL]
  timeout: 45m
  variables:
    GIT_STRATEGY: none
  script:
    - rm -rf clquirks findings
    - tar -xzf dist/clquirks.tar.gz
    - clquirks/bin/clquirks fuzz --device "$DEVICE" --seconds 1800 --out findings
  artifacts:
    when: always
    paths: [findings/]

# The last two are for a fork of clquirks itself.
release:
  stage: release
  image: debian:12
  needs: []
  when: manual
  script:
    - ci/release dist
  artifacts:
    paths: [dist/]

systems:
  stage: release
  needs: [release]
  parallel:
    matrix: # Your runners: a tag for each system. Those with Linux need a driver, and on x86-64 libuv and pugixml.
      - { SYSTEM: linux, PREPARE: tar -xzf dist/clquirks.tar.gz, TREE: clquirks }
      - { SYSTEM: aarch64, PREPARE: tar -xzf dist/clquirks-aarch64.tar.gz, TREE: clquirks-aarch64 }
      - { SYSTEM: windows, PREPARE: unzip -o dist/clquirks-windows.zip, TREE: clquirks-windows }
      - { SYSTEM: macos, PREPARE: ci/build-on-macos, TREE: build }
  tags: [$SYSTEM] # Each with bash as its shell.
  script:
    - $PREPARE
    - $TREE/bin/clquirks run --label "$SYSTEM" --out out
  artifacts:
    when: always
    paths: [out/]
