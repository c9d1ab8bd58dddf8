# The rules by which .ci/lint judges the joined document.
extends:
  - recommended-strict
telemetry: off
rules:
  # It does not see that a branch of an anyOf may require a field that the parent defines.
  no-required-schema-properties-undefined: off
