import os
import ssl

import kombu
import pytest
import redis

from trainer import config


@pytest.fixture
def load(tmp_path, monkeypatch):
    def read(text, encoding="utf-8", **environment):
        monkeypatch.setattr(os, "environ", environment)
        (tmp_path / "settings.env").write_text(text, encoding=encoding)
        return config.load(tmp_path)

    return read


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("SETWISE_SECRET_KEY=$abc${HOME}#d", "$abc${HOME}#d"),
        ("SETWISE_SECRET_KEY='a # b'", "a # b"),
        ("SETWISE_SIGNUP = false", False),
        ("SETWISE_SIGNUP=", False),
        ("SETWISE_UNLIMITED=true # note", True),
        ("SETWISE_UNLIMITED=OK", True),
        (
            "SETWISE_ALLOWED_HOSTS=a.example, .b.example,https://c.example:8000/",
            ["a.example", ".b.example", "c.example"],
        ),
        ("SETWISE_ALLOWED_HOSTS=*,[::2]", ["*", "[::2]"]),
        ("SETWISE_URL= HTTPS://setwise.example/ ", "https://setwise.example"),
        ("SETWISE_PROXIES=", None),
        ("SETWISE_LOG_LEVEL=info", "INFO"),
        ("SETWISE_LEASE_SECONDS=0.5", 0.5),
    ],
)
def test_a_setting_is_read_as_meant(load, line, value):
    assert getattr(load(f"# Mine\r\n\r\n{line}\r\n"), line.split("=")[0].strip().lower()) == value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_the_file_may_be_saved_by_any_editor(load, encoding):
    assert load("SETWISE_MAIL_FROM=Клуб игроков <a@b.example>\n", encoding).setwise_mail_from.startswith("Клуб")


def test_the_environment_comes_first_and_gains_the_rest_of_the_file(load):
    read = load("SETWISE_SIGNUP=true\nexport SETWISE_CACHE_DIR=/kernels", SETWISE_SIGNUP="no # closed")
    assert (read.setwise_signup, os.environ["SETWISE_CACHE_DIR"]) == (False, "/kernels")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SETWISE_SIGNUP=flase", "SETWISE_SIGNUP must be true or false, not 'flase'"),
        ("SETWISE_URL=setwise.example", "SETWISE_URL must start with https:// or http://"),
        ("SETWISE_URL=https://", "SETWISE_URL names no host"),
        ("SETWISE_PROXIES=-1", "SETWISE_PROXIES must be a whole number"),
        ("SETWISE_SWEEP_SECONDS=inf", "SETWISE_SWEEP_SECONDS must be a number above zero"),
        ("SETWISE_LOG_LEVEL=loud", "SETWISE_LOG_LEVEL must be DEBUG"),
        ("DATABASE_URL=postgres://me:hunter2@host:port/name", "DATABASE_URL has a host or port"),
        ("REDIS_URL=:hunter2@host:6379", "REDIS_URL must start with redis://"),
        ("EMAIL_URL=imap://me:hunter2@host", "EMAIL_URL must start with smtp://"),
        ("\n\nSETWISE_SIGNUP: false", r"Line 3 of .* is not NAME=value \(SETWISE_SIGNUP\)"),
        ("SETWISE_SECRET_KEY='hunter2", r"Line 1 of .*\(SETWISE_SECRET_KEY\)"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_shown(load, line, message):
    with pytest.raises(config.SettingError, match=message) as refusal:
        load(line)
    assert "hunter2" not in refusal.value.message


@pytest.mark.parametrize("written", ["a/b+c=", "12/34", "p@ss?#[x]", "a%2Fb"])
def test_a_password_may_be_written_as_it_is(load, written):
    read = load(f"DATABASE_URL=postgres://me:{written}@db:6432/name\nEMAIL_URL=smtp://me@x.example:{written}@mail:25")
    database, mail = read.database(), read.mail()
    assert database["PASSWORD"] == mail["EMAIL_HOST_PASSWORD"] == written.replace("%2F", "/")
    assert (database["HOST"], database["PORT"], database["NAME"]) == ("db", 6432, "name")
    assert (mail["EMAIL_HOST_USER"], mail["EMAIL_HOST"]) == ("me@x.example", "mail")


def test_an_at_sign_in_a_query_is_no_password(load):
    database = load("DATABASE_URL=postgres://db:5432/name?user=me@cloud").database()
    assert (database["HOST"], database["OPTIONS"]) == ("db", {"user": "me@cloud"})


@pytest.mark.parametrize(
    ("url", "port", "starttls", "implicit"),
    [
        ("smtps://mail:465", 465, False, True),
        ("smtps://mail", 465, False, True),
        ("smtps://mail:587", 587, True, False),
        ("smtp+tls://mail:587", 587, True, False),
    ],
)
def test_mail_speaks_the_tls_of_its_port(load, url, port, starttls, implicit):
    mail = {"EMAIL_USE_SSL": False} | load(f"EMAIL_URL={url}").mail()
    assert (mail["EMAIL_PORT"], mail["EMAIL_USE_TLS"], mail["EMAIL_USE_SSL"]) == (port, starttls, implicit)


@pytest.mark.parametrize(("query", "check"), [("", ssl.CERT_REQUIRED), ("?ssl_cert_reqs=CERT_NONE", ssl.CERT_NONE)])
def test_both_redis_clients_check_the_certificate_unless_told_not_to(load, query, check):
    read = load(f"REDIS_URL=rediss://127.0.0.1/0{query}")
    assert kombu.Connection(read.redis_for("celery")).ssl["ssl_cert_reqs"] == check
    assert redis.ConnectionPool.from_url(read.redis_for("redis-py")).make_connection().cert_reqs == check


@pytest.mark.parametrize("url", ["redis+socket:///run/r.sock?virtual_host=2", "unix:///run/r.sock?db=2"])
def test_each_redis_client_gets_a_socket_in_its_own_spelling(load, url):
    read = load(f"REDIS_URL={url}")
    assert read.redis_for("celery") == "redis+socket:///run/r.sock?virtual_host=2"
    assert redis.connection.parse_url(read.redis_for("redis-py")).items() >= {"path": "/run/r.sock", "db": 2}.items()
