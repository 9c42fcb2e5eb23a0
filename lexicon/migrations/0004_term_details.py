import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('lexicon', '0003_term_base'),
    ]

    operations = [
        migrations.AddField(
            model_name='concept',
            name='carried',
            field=models.JSONField(blank=True, default=dict, help_text='Imported languages and fields with no column.'),
        ),
        migrations.AddField(
            model_name='concept',
            name='source_definition',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='concept',
            name='target_definition',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='case_sensitive',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='corrected_to',
            field=models.ForeignKey(blank=True, help_text='The spelling that took its place.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='lexicon.term'),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='do_not_translate',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='edited_fields',
            field=models.JSONField(blank=True, default=list, help_text='Set by a person, so imports leave them.'),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='example',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='extras',
            field=models.JSONField(blank=True, default=list, help_text='Imported fields with no column.'),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='gender',
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='part_of_speech',
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='reference',
            field=models.TextField(blank=True, help_text='Its source, such as a standard.'),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='term_type',
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name='conceptterm',
            name='usage_note',
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name='membership',
            name='role',
            field=models.CharField(choices=[('reader', 'Reader'), ('annotator', 'Annotator'), ('reviewer', 'Reviewer'), ('admin', 'Admin')], max_length=10),
        ),
        migrations.AlterField(
            model_name='signinlink',
            name='role',
            field=models.CharField(blank=True, choices=[('reader', 'Reader'), ('annotator', 'Annotator'), ('reviewer', 'Reviewer'), ('admin', 'Admin')], max_length=10),
        ),
    ]
