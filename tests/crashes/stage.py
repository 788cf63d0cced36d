"""What is there before any crash."""

from tests import notes
from tests.crashes.people import User

# Enough for an export to take a second page; and too few labels to set off the slow learners.
CORPUS = notes.rows(3, seed=1, labelled=True) + notes.rows(900, seed=4)
EXTRACTION = {"full_model": True}  # The fast path is drawn at random, so its scores could not be compared.


class Stage:
    """An installation, its people, and a project whose export and extraction are known from before any crash."""

    def __init__(self, installation):
        self.installation = installation
        self.owner, *self.annotators = (User(installation.port, installation.token(name)) for name in "abcd")
        self.project = self.new_project(CORPUS)
        self.home = f"projects/{self.project}/"
        self.export = self.home + "sentences/export.jsonl"
        self.owner.call("PUT", self.home + "pinned-model/", json=self.owner.finish(self.train())["result"])
        self.extracted = self.owner.finish(self.extract())["result"]["extracted"]
        self.finish_causes()
        self.whole_export = self.owner.download(self.export)

    def new_project(self, rows=(), strategy="random"):
        project = self.owner.post("projects/", name="障害", analyser="mecab", strategy=strategy)["id"]
        if rows:
            self.owner.finish(self.owner.upload(project, [notes.jsonl(rows)]))
        return project

    def train(self):
        return self.owner.post(self.home + "models/", method="tfidf-lr")

    def extract(self):
        return self.owner.post(self.home + "extractions/", **EXTRACTION)

    def finish_causes(self):
        """Those of the newest extraction, whatever became of the job that followed it."""
        self.owner.finish(self.owner.post(self.home + "cause-searches/"))

    def models(self):
        return {model["id"] for model in self.owner.get(self.home + "models/")["results"]}

    def age_heartbeats(self):
        """As if what is marked running had been silent for long. The living beat again."""
        for table in ("annotator_job", "annotator_shard"):
            long_ago = "heartbeat_at = '2000-01-01 00:00:00'"
            self.installation.query(f"UPDATE {table} SET {long_ago} WHERE state = 'running' RETURNING id")
