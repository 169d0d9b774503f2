"""Asking a certificate authority for a certificate, by ACME."""

from acme import challenges, client, crypto_util, errors, messages
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from josepy.errors import Error as Malformed
from josepy.jwa import ES256
from josepy.jwk import JWK

from tirada.language import Refusal
from tirada.server.hosting.domains import Domain

_EXPLANATIONS = {
    "dns": "domain.unknown_name",
    "connection": "domain.unreachable",
    "unauthorized": "domain.another_server",
    "incorrectResponse": "domain.another_server",
    "rateLimited": "domain.too_often",
}


def new_key() -> bytes:
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def obtain(domain: Domain, account_key: bytes, proofs: dict[str, str]) -> bytes:
    """A new key and its chain, as PEM. Meanwhile, `proofs` holds what port 80 must answer."""
    try:
        return _order(domain, account_key, proofs)
    except errors.ValidationError as failure:
        tried = (each for asked in failure.failed_authzrs for each in asked.body.challenges)
        raise _explained(domain, next(each.error for each in tried if each.error)) from None
    except errors.IssuanceError as failure:
        raise _explained(domain, failure.error) from None
    except messages.Error as problem:
        raise _explained(domain, problem) from None
    except (errors.Error, Malformed, OSError, ValueError, KeyError) as error:
        cause = str(error)[:300] or type(error).__name__
        raise Refusal("domain.no_authority", url=domain.directory, cause=cause) from None
    finally:
        proofs.clear()


def _order(domain: Domain, account_key: bytes, proofs: dict[str, str]) -> bytes:
    signer = JWK.load(account_key)
    authority = _signed_in(domain, signer)
    key = new_key()
    order = authority.new_order(crypto_util.make_csr(key, [domain.name]))
    for asked in order.authorizations:
        for offer in asked.body.challenges:
            is_open = asked.body.status == messages.STATUS_PENDING
            if is_open and isinstance(offer.chall, challenges.HTTP01):
                response, proofs[offer.chall.path] = offer.chall.response_and_validation(signer)
                authority.answer_challenge(offer, response)
    chain: str = authority.poll_and_finalize(order).fullchain_pem
    return key + chain.encode()


def _signed_in(domain: Domain, signer: JWK) -> client.ClientV2:
    # It is handed on to `requests`, which also takes a file of authorities.
    trusted = str(domain.authority_file) if domain.authority_file else True
    network = client.ClientNetwork(
        signer,
        alg=ES256,
        verify_ssl=trusted,  # type: ignore[arg-type]
        user_agent="tirada",
    )
    authority = client.ClientV2(client.ClientV2.get_directory(domain.directory, network), network)
    try:
        authority.new_account(messages.NewRegistration.from_data(terms_of_service_agreed=True))
    except errors.ConflictError as known:
        account = messages.RegistrationResource(uri=known.location, body=messages.Registration())
        authority.query_registration(account)
    return authority


def _explained(domain: Domain, problem: messages.Error) -> Refusal:
    key = _EXPLANATIONS.get(problem.code or "", "domain.refused")
    return Refusal(key, name=domain.name, cause=problem.detail or str(problem))
