"""Kill -9 the workers while they find an extraction's causes and adapt the cause model."""

import pytest

from tests.annotator.causes import marked_rows
from tests.crashes.parts import kill_all
from tests.server import wait_for


@pytest.mark.timeout(900)
@pytest.mark.parametrize("stage", ["sqlite"], indirect=True)
def test_both_jobs_are_run_again_and_count_once(stage):
    owner, installation, points = stage.owner, stage.installation, stage.installation.points

    def newest(kind):
        found = installation.query(f"SELECT id FROM annotator_job WHERE kind = '{kind}' ORDER BY id DESC")
        return found and {"id": found[0][0]}

    marked = stage.new_project(marked_rows(10, 5))
    owner.finish(wait_for(lambda: newest("train-causes")))  # It starts by itself.
    try:
        points.arm("training")
        owner.post(f"projects/{marked}/cause-models/")
        points.wait_until_taken("training")
        points.arm("causes", 2)
        owner.finish(stage.extract())
        points.wait_until_taken("causes")
        assert owner.download(stage.export) != stage.whole_export
        kill_all(installation.parts["worker"].family()[1:])
    finally:
        points.release_all()
    stage.age_heartbeats()

    for job in map(newest, ("causes", "train-causes")):
        owner.finish(job)
        assert installation.query(f"SELECT attempts FROM annotator_job WHERE id = {job['id']}") == [(2,)]
    assert owner.download(stage.export) == stage.whole_export
    assert owner.get(f"projects/{marked}/cause-models/")["count"] == 2
    named = installation.query(f"SELECT folder_name FROM annotator_trainedmodel WHERE project_id = {marked}")
    folders = installation.disk.run("ls", installation.data / "files" / str(marked) / "models").split()
    assert set(folders) <= {name for (name,) in named}
