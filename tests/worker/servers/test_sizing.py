from worker.servers.embedded import sizing
from worker.servers.embedded.sizing import MB, sizes

GB = 1024 * MB


def test_the_buffers_follow_the_cores_and_the_data_as_far_as_the_memory_allows():
    machines = [(GB // 4, 1, 0), (GB, 2, 100 * GB), (24 * GB, 2, 0), (24 * GB, 16, 0), (24 * GB, 2, 8 * GB)]
    assert [sizes(*machine)["shared_buffers"] / MB for machine in machines] == [32, 64, 32, 256, 512]
    assert [sizes(memory, 2, 0)["work_mem"] / MB for memory in (GB // 4, 2 * GB, 64 * GB)] == [4, 8, 32]
    assert [sizes(GB, 2, data)["max_wal_size"] / GB for data in (0, 16 * GB, 100 * GB)] == [1, 4, 8]


def test_an_older_home_is_sized_too_unless_its_owner_has_chosen_a_size(tmp_path):
    file = tmp_path / "postgresql.conf"
    first_release = (
        "shared_buffers = 128MB\t# min 128kB\n\nshared_buffers = 256MB\nmax_wal_size = 1GB\nwork_mem = 32MB\n"
    )
    file.write_text(first_release)
    sizing.configure(tmp_path)
    assert file.read_text().endswith(f"128kB\n\n{sizing.INCLUDE}\n")
    file.write_text(chosen := first_release.replace("256MB", "2GB"))
    sizing.configure(tmp_path)
    assert file.read_text() == chosen


def test_the_server_takes_its_sizes_from_there(engine, pytestconfig):
    with engine.connect() as db:
        source = db.exec_driver_sql("SELECT sourcefile FROM pg_settings WHERE name = 'shared_buffers'").scalar()
    assert source.endswith(sizing.FILE) or pytestconfig.getoption("postgres")
