"""Where networks run, in what precision, and on what shapes."""

from functools import cache

import torch


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def has_bf16() -> bool:
    """Whether the hardware multiplies bfloat16 itself. Emulating it is several times slower than float32."""
    if device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16")) and torch.backends.mkldnn.is_available()


def fast_precision() -> torch.autocast:
    """Inside this, products are in bfloat16 where the hardware has it. Weights stay in float32."""
    return torch.autocast(device().type, torch.bfloat16, enabled=has_bf16())


def padded_width(tokens: int) -> int:
    """One of few widths, because the CPU's kernels are built, and kept in memory, for each shape that they meet."""
    step = max(4, 1 << max(tokens.bit_length() - 4, 0))
    return -(-tokens // step) * step
