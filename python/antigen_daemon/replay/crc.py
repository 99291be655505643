"""The reflected CRCs that cloud storage APIs send and the standard library lacks."""

from functools import cache

_CRC32C_POLYNOMIAL = 0x11EDC6F41
_CRC64_NVME_POLYNOMIAL = 0x1AD93D23594C93659
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def compute_crc32c(data: bytes) -> bytes:
    return _compute_crc(data, _CRC32C_POLYNOMIAL)


def compute_crc64_nvme(data: bytes) -> bytes:
    return _compute_crc(data, _CRC64_NVME_POLYNOMIAL)


def _compute_crc(data: bytes, polynomial: int) -> bytes:
    """The big-endian CRC, with all bits set in the initial value and in the final XOR."""
    width = polynomial.bit_length() - 1
    mask = (1 << width) - 1
    message = (int.from_bytes(data.translate(_REVERSED_BITS)) << width) ^ (mask << 8 * len(data))
    remainder = _reduce_polynomial(message, polynomial) ^ mask
    return remainder.to_bytes(width // 8, "little").translate(_REVERSED_BITS)


def _reduce_polynomial(value: int, polynomial: int) -> int:
    """`value` modulo `polynomial`, over GF(2). Folding big integers avoids a Python loop over bytes."""
    degree = polynomial.bit_length() - 1
    while value.bit_length() > 2 * degree:
        shift = 1 << ((value.bit_length() - 1).bit_length() - 1)
        high, value = value >> shift, value & ((1 << shift) - 1)
        value ^= _multiply_polynomials(high, _compute_power_of_x(shift, polynomial))
    while value.bit_length() > degree:
        value ^= polynomial << (value.bit_length() - 1 - degree)
    return value


@cache
def _compute_power_of_x(exponent: int, polynomial: int) -> int:
    """x ** `exponent` modulo `polynomial`, where `exponent` is a power of two."""
    if exponent == 1:
        return 0b10
    root = _compute_power_of_x(exponent // 2, polynomial)
    return _reduce_polynomial(_multiply_polynomials(root, root), polynomial)


def _multiply_polynomials(value: int, factor: int) -> int:
    product = 0
    for bit in range(factor.bit_length()):
        if factor >> bit & 1:
            product ^= value << bit
    return product
