from django.contrib.auth import views as auth
from django.urls import path

from lexicon.views import accounts, data, documents, previews, projects, tokens

site_patterns = [
    path("", projects.projects, name="projects"),
    path("new/", projects.project_from_files, name="project-from-files"),
    path("language-hint/", projects.language_hint, name="language-hint"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-in/<str:token>/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("set-up/<str:token>/", accounts.set_up, name="set-up"),
    path("account/tokens/", tokens.tokens, name="api-tokens"),
]

urlpatterns = [
    path("data/", data.data, name="data"),
    path("data/upload/", data.upload, name="upload"),
    path("data/build/", data.build, name="build"),
    path("data/<int:resource_id>/", previews.resource_page, name="resource"),
    path("data/<int:resource_id>/maps/<int:number>/", documents.document_map, name="document-map"),
    path("data/<int:resource_id>/remove/", data.remove, name="remove-resource"),
    path("jobs/<int:job_id>/cancel/", data.cancel, name="cancel-job"),
    path("jobs/<int:job_id>/retry/", data.retry, name="retry-job"),
]
