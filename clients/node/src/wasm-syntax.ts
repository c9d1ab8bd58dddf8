/**
 * The bytes of the JSON that typed calls exchange with the module. A number in it may be a mark and
 * the eight bytes of a double, as server/engine/json/binary_number.h describes.
 */
export const enum Byte {
  Nul = 0x00,
  Space = 0x20,
  Quote = 0x22,
  NumberMark = 0x23,
  Comma = 0x2c,
  Hyphen = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Nine = 0x39,
  Colon = 0x3a,
  UpperA = 0x41,
  UpperZ = 0x5a,
  OpenList = 0x5b,
  Backslash = 0x5c,
  CloseList = 0x5d,
  Underscore = 0x5f,
  LowerA = 0x61,
  LowerF = 0x66,
  LowerN = 0x6e,
  LowerT = 0x74,
  LowerZ = 0x7a,
  OpenObject = 0x7b,
  CloseObject = 0x7d,
  Tilde = 0x7e,
}

export const BINARY_NUMBER_SIZE = 9;
