from django.urls import path

from curation.studies import views as studies
from curation.teams.views import accounts, adjudication, agreement, guidelines, team

site_patterns = [
    path("account/", accounts.account, name="account"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("password/<str:token>/", accounts.choose_password, name="choose-password"),
]

urlpatterns = [
    path("team/", team.team, name="team"),
    path("team/policy/", team.change_policy, name="team-policy"),
    path("team/record/", team.download_record, name="record"),
    path("team/invitations/<int:link_id>/withdraw/", team.withdraw_invitation, name="withdraw-invitation"),
    path("team/<int:user_id>/role/", team.change_role, name="change-role"),
    path("team/<int:user_id>/languages/", team.change_languages, name="member-languages"),
    path("team/<int:user_id>/remove/", team.remove, name="remove-person"),
    path("team/<int:user_id>/password/", team.reset_password, name="reset-password"),
    path("team/<int:user_id>/set-aside/", team.set_aside, name="set-aside"),
    path("guidelines/", guidelines.guidelines, name="guidelines"),
    path("guidelines/edit/", guidelines.edit, name="edit-guidelines"),
    path("adjudication/", adjudication.adjudication, name="adjudication"),
    path("adjudication/rule/", adjudication.rule, name="rule"),
    path("adjudication/confirm/", adjudication.confirm, name="confirm-answers"),
    path("adjudication/undo/<int:judgment_id>/", adjudication.undo, name="undo-ruling"),
    path("items/<int:item_id>/", adjudication.history, name="item-history"),
    path("quality/agreement/", agreement.agreement, name="agreement"),
    path("studies/", studies.studies, name="studies"),
    path("studies/new/", studies.new_study, name="new-study"),
    path("studies/<int:study_id>/", studies.report, name="study"),
    path("studies/<int:study_id>/download/", studies.download, name="download-study"),
    path("studies/<int:study_id>/state/", studies.change_state, name="study-state"),
    path("studies/<int:study_id>/judge/", studies.judge, name="judge-study"),
    path("studies/<int:study_id>/undo/<int:judgment_id>/", studies.undo, name="undo-study-answer"),
]
