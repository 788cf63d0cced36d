"""Back up the stored installation while another connection changes it at the worst moments."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from annotator.models import GoldSet, TrainedModel, User
from annotator.services.installation import backups, files


def back_up(path):
    model, gold_set = TrainedModel.objects.get(number=1), GoldSet.objects.get()
    brief = model.folder.with_name("brief")

    def add_a_model():
        shutil.copytree(model.folder, brief)
        TrainedModel.objects.filter(pk=model.pk).update(folder_name=brief.name)

    def remove_it():
        model.save()
        shutil.rmtree(brief)

    def erase_the_gold_set():
        GoldSet.objects.update(is_withdrawn=True)
        shutil.rmtree(gold_set.folder)

    def add_a_user_and_prune():
        User.objects.get_or_create(username="late")
        TrainedModel.objects.update(folder_name="")
        shutil.rmtree(brief.parent, ignore_errors=True)

    # An attempt lists the files three times: to copy them, just before its snapshot, and just after.
    after_listing = iter([add_a_model, None, remove_it, None, erase_the_gold_set])
    list_files = files.list_files

    def list_then_act():
        found = list_files()
        if act := next(after_listing, None):
            other.submit(act).result()
        return found

    with ThreadPoolExecutor(1) as other, patch.object(files, "list_files", list_then_act):
        backups.back_up(path=Path(path), progress=lambda _: other.submit(add_a_user_and_prune).result())
