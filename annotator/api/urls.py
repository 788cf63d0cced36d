from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.permissions import IsAuthenticated

from annotator.api import (
    audits,
    corpus,
    extractions,
    gold_sets,
    imports,
    labelling,
    language,
    learning,
    projects,
)

app_name = "api"
urlpatterns = [
    path("projects/<int:pk>/next/", labelling.Next.as_view(), name="next"),
    path("projects/<int:pk>/labels/", labelling.Labels.as_view(), name="labels"),
    path("projects/<int:pk>/later/", labelling.Later.as_view(), name="later"),
    path("projects/<int:pk>/comments/", labelling.Comments.as_view(), name="comments"),
    path("projects/", projects.Projects.as_view()),
    path("projects/<int:pk>/", projects.ProjectDetail.as_view()),
    path("projects/<int:pk>/guideline/", projects.Guideline.as_view()),
    path("projects/<int:pk>/events/", projects.Events.as_view()),
    path("projects/<int:pk>/members/", projects.Members.as_view()),
    path("members/<int:pk>/", projects.Member.as_view()),
    path("projects/<int:pk>/invitations/", projects.Invitations.as_view()),
    path("invitations/<int:pk>/", projects.InvitationDetail.as_view()),
    path("projects/<int:pk>/imports/", imports.Imports.as_view()),
    path("imports/<int:pk>/", imports.ImportDetail.as_view()),
    path("imports/<int:pk>/start/", imports.StartImport.as_view()),
    path("imports/<int:pk>/impact/", imports.ImportImpact.as_view()),
    path("projects/<int:pk>/sentences/", corpus.Sentences.as_view()),
    path("projects/<int:pk>/companies/", corpus.Companies.as_view()),
    path("companies/<int:pk>/", corpus.CompanyDetail.as_view()),
    path("companies/<int:pk>/merge/", corpus.MergeCompany.as_view()),
    path("companies/<int:pk>/impact/", imports.CompanyImpact.as_view()),
    path("methods/", learning.Methods.as_view()),
    path("projects/<int:pk>/models/", learning.Models.as_view()),
    path("projects/<int:pk>/models/automatic/", learning.AutomaticModels.as_view()),
    path("projects/<int:pk>/pinned-model/", learning.PinnedModel.as_view()),
    path("projects/<int:pk>/watchers/", learning.WatchersPath.as_view()),
    path("projects/<int:pk>/watchers/similarity/", learning.WatchersSimilarity.as_view()),
    path("projects/<int:pk>/watchers/final/", learning.WatchersFinal.as_view()),
    path("projects/<int:pk>/jobs/", learning.Jobs.as_view()),
    path("jobs/<int:pk>/", learning.JobDetail.as_view()),
    path("jobs/<int:pk>/cancel/", learning.CancelJob.as_view()),
    path("projects/<int:pk>/clues/", language.Clues.as_view()),
    path("clues/<int:pk>/", language.ClueDetail.as_view()),
    path("projects/<int:pk>/clue-searches/", language.ClueSearches.as_view()),
    path("projects/<int:pk>/filter-measurements/", language.FilterMeasurements.as_view()),
    path("projects/<int:pk>/dictionary/", language.Dictionary.as_view()),
    path("projects/<int:pk>/extractions/", extractions.Extractions.as_view()),
    path(
        "extractions/<int:pk>/export.jsonl", extractions.ExtractionExport.as_view(), name="extraction-export"
    ),
    path("projects/<int:pk>/audits/", audits.Audits.as_view()),
    path("audits/<int:pk>/", audits.AuditDetail.as_view()),
    path("projects/<int:pk>/gold-sets/", gold_sets.GoldSets.as_view()),
    path("gold-sets/<int:pk>/export.jsonl", gold_sets.GoldSetExport.as_view(), name="gold-set-export"),
    path("schema/", SpectacularJSONAPIView.as_view(permission_classes=[IsAuthenticated]), name="schema"),
]
