"""One crash, from beginning to end: hold all five kinds of work midway, strike, and let the app recover."""

from concurrent.futures import ThreadPoolExecutor

from tests import notes
from tests.crashes.parts import kill_all
from tests.crashes.people import PATIENCE_SECONDS, Labeller
from tests.server import wait_for

FILES = [notes.rows(1200, seed=2), notes.rows(100, seed=3)]
VERSIONS = ("HTTP/1.1", "HTTP/1.0")


class Crash:
    """`fault` is "disk", or the part to kill. `is_patient` waits for dead work to go stale by the clock."""

    def __init__(self, stage, fault, *, is_patient=False):
        self.stage, self.fault, self.is_patient = stage, fault, is_patient
        self.installation, self.owner = stage.installation, stage.owner
        self.labelled, self.imported = stage.new_project(notes.rows(50), "teach"), stage.new_project()
        self.labellers = [Labeller(user, self.labelled) for user in stage.annotators]
        stage.finish_causes()  # So that the exports have them.
        self.models_before = stage.models()
        self.jobs = {}

    def happen(self):
        people = [self.owner, *self.stage.annotators]
        for user in people:
            user.failures.clear()
        with ThreadPoolExecutor() as pool:
            try:
                self._hold_everything(pool)
                self.survivors = self._survivors()
                self._strike()
                self._carry_on_meanwhile()
                self.exports = [download.result() for download in self._downloads]
                self._repair()
                self._settle()
            finally:
                self.installation.points.release_all()
                self.installation.disk.free()
                for labeller in self.labellers:
                    labeller.stopping.set()
        for labeller in self.labellers:
            labeller.join()
        self.failures = [failure for user in people for failure in user.failures]

    def _hold_everything(self, pool):
        stage, points = self.stage, self.installation.points
        for labeller in self.labellers:
            labeller.start()
        for name, places, start in (
            ("import", 1, lambda: self.owner.upload(self.imported, map(notes.jsonl, FILES))),
            ("training", 1, stage.train),
            ("extraction", 2, stage.extract),  # The job's own worker, and one of the shards lane.
        ):
            points.arm(name, places)
            self.jobs[name] = start()
            points.wait_until_taken(name)
        points.arm("export", len(VERSIONS))
        self._downloads = [pool.submit(self.owner.download, stage.export, version) for version in VERSIONS]
        points.wait_until_taken("export")
        self._see_more_labels()
        points.arm("labelling")
        points.wait_until_taken("labelling")
        scoring = f"SELECT state FROM annotator_shard WHERE job_id = {self.jobs['extraction']['id']}"
        self.midway = {
            "states": {self.owner.get(f"jobs/{job['id']}/")["state"] for job in self.jobs.values()},
            "rows": self.stored_sentences(),
            "visible": self.owner.get(f"projects/{self.imported}/sentences/")["count"],
            "models": stage.models(),
            "shards": {state for (state,) in self.installation.query(scoring)},
        }

    def stored_sentences(self):
        mine = f"SELECT id FROM annotator_import WHERE project_id = {self.imported}"
        return self.installation.query(
            f"SELECT count(*) FROM annotator_sentence WHERE imported_in_id IN ({mine})"
        )[0][0]

    def _survivors(self):
        """The processes of Youin that must get through without a restart. Their own children come and go."""
        heads = (self.installation.parts[name].family()[0] for name in ("web", "worker"))
        web, worker = ([head, *head.children()] for head in heads)
        return {"web": worker, "worker": [*web, worker[0]]}.get(self.fault, [*web, *worker])

    def _strike(self):
        parts = self.installation.parts
        if self.fault == "disk":  # A database has some room in its files, which the labels have to use up.
            if "postgresql" not in parts:
                wait_for(lambda: self.installation.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)
            wait_for(lambda: self.installation.disk.fill() or self._repeats(), PATIENCE_SECONDS)
        elif self.fault == "worker":  # Those of every lane. `youin worker` itself lives, and replaces them.
            kill_all(parts["worker"].family()[1:])
        else:
            parts[self.fault].kill()

    def _carry_on_meanwhile(self):
        """The held work goes on into the outage, and people go on asking for things."""
        self.installation.points.release_all()
        if self.fault in ("disk", "postgresql"):
            wait_for(self._have_jobs_met_it, PATIENCE_SECONDS)
        if self.fault in ("web", "postgresql"):
            wait_for(self._repeats)
        home, ask = self.stage.home, self.owner.ask
        self.meanwhile = {
            "upload": ask(
                "POST", f"projects/{self.labelled}/imports/", files={"file": ("a.txt", "受注が増えた。")}
            ),
            "project": ask("POST", "projects/", json={"name": "障害中"}),
            "gold set": ask("POST", home + "gold-sets/", json={}),
            "workbook": ask("GET", home + "sentences/export.xlsx"),
            "page": ask("GET", "/", cookies={"sessionid": "s" * 32}),
        }

    def _have_jobs_met_it(self):
        if self.fault == "disk":
            self.installation.disk.fill()  # A job that fails clears up after itself.
        said = self.installation.parts["worker"].said()
        return all(f"Job {job['id']} failed" in said or self._is_over(job) for job in self.jobs.values())

    def _is_over(self, job):
        response = self.owner.ask("GET", f"jobs/{job['id']}/")
        return response and response.json()["finished_at"]

    def _repair(self):
        self.installation.disk.free()
        for name, part in self.installation.parts.items():
            if not part.is_alive:
                assert name == self.fault or (name, self.fault) == ("postgresql", "disk"), part.said()
                part.start()
        wait_for(lambda: self.owner.ask("GET", "projects/"))

    def _settle(self):
        if late := self.meanwhile["upload"]:
            self.jobs["late import"] = late.json()
        if not self.is_patient:
            self.stage.age_heartbeats()
        wait_for(lambda: all(map(self._is_over, self.jobs.values())), PATIENCE_SECONDS)
        self.jobs = {name: self.owner.ended(job) for name, job in self.jobs.items()}
        self._see_more_labels()

    def _repeats(self):
        return sum(labeller.repeats for labeller in self.labellers)

    def _see_more_labels(self):
        before = [len(labeller.acknowledged) for labeller in self.labellers]
        for labeller, count in zip(self.labellers, before, strict=True):
            wait_for(lambda labeller=labeller, count=count: len(labeller.acknowledged) >= count + 5)

    def cut_short(self):
        """The jobs that failed, or took another attempt."""
        found = self.installation.query("SELECT id FROM annotator_job WHERE attempts > 1 OR state = 'failed'")
        return [name for name in ("import", "training", "extraction") if (self.jobs[name]["id"],) in found]

    def counts(self):
        labels = sum(len(labeller.acknowledged) for labeller in self.labellers)
        retried = self.cut_short()
        jobs = ", ".join(
            f"{name} {job['state']}" + " after a retry" * (name in retried and job["state"] == "done")
            for name, job in self.jobs.items()
        )
        return (
            f"{labels} labels acknowledged, {self._repeats()} requests repeated, {len(self.failures)} answers of 503; "
            f"{jobs}; {self.exports.count(None)} of {len(self.exports)} exports seen to fail"
        )
