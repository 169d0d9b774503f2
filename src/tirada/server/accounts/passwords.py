"""Hashing passwords with Argon2id, on threads of their own."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from tirada.language import Refusal

SHORTEST = 8
LONGEST = 200

# 19 MiB a hash, and two at a time, so that a wave of logins fits in a small server.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_threads = ThreadPoolExecutor(2, "tirada-password")


def _bytes_of(password: str) -> bytes:
    # Keyboards differ in how they compose an accent. An endless pile of them would stall the loop.
    return unicodedata.normalize("NFKC", password[: 5 * LONGEST]).encode(errors="replace")


async def hashed(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise Refusal("account.password_length", shortest=SHORTEST, longest=LONGEST)
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_threads, _hasher.hash, _bytes_of(password))


async def matches(password: str, password_hash: str | None) -> bool:
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_threads, _matches, _bytes_of(password), password_hash)


def _matches(password: bytes, password_hash: str | None) -> bool:
    if password_hash is None:
        _hasher.hash(password)  # an unknown name takes as long as a known one
        return False
    try:
        return _hasher.verify(password_hash, password)
    except VerifyMismatchError:
        return False
