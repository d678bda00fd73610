import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from certify.errors import InputError
from certify.report import directory, storage
from certify.report.storage import load
from tests.samples import make_certificate, make_finding

REPORT_FILENAMES = ["certificate.json", "index.html", "junit.xml"]


def list_filenames(path):
    return sorted(child.name for child in path.iterdir())


def test_archive_moves_report_to_previous(tmp_path):
    directory.publish(make_certificate(make_finding()), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    directory.archive_previous_report(tmp_path)
    directory.archive_previous_report(tmp_path)
    assert list_filenames(tmp_path) == ["notes.txt", "previous"]
    assert list_filenames(tmp_path / "previous") == REPORT_FILENAMES


@pytest.mark.parametrize("name", [*REPORT_FILENAMES, "previous/index.html"])
def test_publish_refuses_to_replace_foreign_file(tmp_path, name):
    for _ in range(2):
        directory.publish(make_certificate(make_finding()), tmp_path)
    (tmp_path / name).write_text("my page about lp-certify")
    with pytest.raises(InputError, match="not from lp-certify"):
        directory.publish(make_certificate(make_finding()), tmp_path)
    assert (tmp_path / name).read_text() == "my page about lp-certify"
    assert list_filenames(tmp_path) == [*REPORT_FILENAMES, "previous"]


@pytest.mark.parametrize("writable_file_count", [0, 1, 2])
def test_publish_on_full_disk_writes_complete_files_certificate_first(
    tmp_path, monkeypatch, writable_file_count
):
    directory.publish(make_certificate(make_finding(), seed=7), tmp_path)
    synced_descriptors = []

    def fsync_until_full(descriptor):
        synced_descriptors.append(descriptor)
        if len(synced_descriptors) > writable_file_count:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync_until_full)
    with pytest.raises(OSError, match="No space"):
        directory.publish(make_certificate(make_finding()), tmp_path)
    assert list_filenames(tmp_path) == [
        *["certificate.json", "junit.xml"][:writable_file_count],
        "previous",
    ]
    assert load(tmp_path / "previous").seed == 7


def test_publish_keeps_certificate_if_view_raises(tmp_path, monkeypatch):
    monkeypatch.setattr("certify.report.html.render_page", lambda certificate: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        directory.publish(make_certificate(make_finding(), seed=7), tmp_path)
    assert load(tmp_path).seed == 7


def test_concurrent_publish_leaves_no_partial_files(tmp_path):
    def publish_with_seed(seed):
        directory.publish(make_certificate(make_finding(), seed=seed), tmp_path)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(publish_with_seed, range(12)))
    assert not list(tmp_path.rglob("*.partial"))
    assert {load(path).seed for path in tmp_path.rglob("certificate.json")} & set(range(12))


def test_concurrent_publish_does_not_mix_runs(tmp_path, monkeypatch):
    render = directory.junit.render_xml

    def render_pass_slowly(certificate):
        time.sleep(0.5 if certificate.status == "certified" else 0)
        return render(certificate)

    monkeypatch.setattr(directory.junit, "render_xml", render_pass_slowly)
    passed = make_certificate(make_finding("holds"))
    refuted = make_certificate(make_finding("refuted"))
    output_directory = tmp_path / "out"
    with ThreadPoolExecutor(1) as pool:
        slow_run = pool.submit(directory.publish, passed, output_directory)
        while not ((output_directory / storage.CERTIFICATE_FILENAME).exists() or slow_run.done()):
            time.sleep(0.01)
        directory.publish(refuted, output_directory)
        slow_run.result()
    for certificate, actual_directory in (
        (refuted, output_directory),
        (passed, output_directory / "previous"),
    ):
        expected_directory = directory.publish(certificate, tmp_path / certificate.status).parent
        for name in REPORT_FILENAMES:
            assert (actual_directory / name).read_bytes() == (
                expected_directory / name
            ).read_bytes()
