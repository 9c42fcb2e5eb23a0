from django.urls import path

from curation.approvals.views import approvers, inbox, link, look_up, releases

site_patterns = [
    path("approve/<str:token>/", link.approve, name="approve"),
    path("approve/<str:token>/workbook/", link.workbook, name="approve-by-workbook"),
]

urlpatterns = [
    path("approval/", approvers.approvers_page, name="approvers"),
    path("approval/rule/", approvers.change_rule, name="approval-rule"),
    path("approval/<int:approver_id>/", approvers.change_link, name="approver-link"),
    path("approval/<int:approver_id>/workbook/", approvers.workbook, name="approver-workbook"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/comments/<int:comment_id>/", inbox.answer_comment, name="answer-comment"),
    path("look-up/", look_up.look_up_page, name="look-up"),
    path("look-up/<int:concept_id>/change/", look_up.ask_for_change, name="ask-for-change"),
    path("look-up/<int:concept_id>/comment/", look_up.comment, name="comment-on-concept"),
    path("requests/", look_up.requests, name="requests"),
    path("releases/", releases.releases, name="snapshots"),
    path("releases/<int:snapshot_id>/", releases.release, name="release"),
    path("releases/<int:snapshot_id>/workbook/", releases.workbook, name="release-workbook"),
    path("releases/<int:snapshot_id>/details/", releases.details, name="snapshot"),
]
