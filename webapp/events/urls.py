from django.urls import include, path

from webapp.events.api import analyses as analyses_api
from webapp.events.api import events as events_api
from webapp.events.api import places as places_api
from webapp.events.views import events, places, points, samples, types

pages = [
    path("events/", events.event_map, name="events"),
    path("events/frame/", events.map_frame, name="event_map_frame"),
    path("events/list/", events.event_list, name="event_list"),
    path("events/export.<str:extension>", events.export, name="event_export"),
    path("events/extract/", events.extract, name="extract"),
    path("events/<int:pk>/label/", events.send_to_labelling, name="label_event"),
    path("events/types/", types.type_list, name="event_types"),
    path("events/types/new/", types.edit_type, name="new_event_type"),
    path("events/types/<int:pk>/", types.edit_type, name="event_type"),
    path("events/types/preview/", types.preview, name="event_type_preview"),
    path("events/samples/", samples.sample_list, name="event_samples"),
    path("events/samples/new/", samples.draw, name="draw_event_sample"),
    path("events/samples/<int:pk>/", samples.sample_page, name="event_sample"),
    path("events/samples/items/<int:pk>/", samples.item_page, name="event_sample_item"),
    path("events/samples/items/<int:pk>/frame/", samples.item_map, name="event_sample_frame"),
    path("events/points/", points.table_list, name="point_tables"),
    path("events/points/uploads/<slug:key>/", points.upload_page, name="point_upload"),
    path("events/points/<int:pk>/", points.table_page, name="point_table"),
    path("events/points/<int:pk>/frame/", points.table_map, name="point_table_frame"),
    path("events/points/<int:pk>/delete/", points.remove_table, name="remove_point_table"),
    path("places/", places.names, name="places"),
    path("places/correct/", places.correct, name="correct_place"),
    path("places/correct/frame/", places.candidate_map, name="place_candidates_frame"),
    path("places/corrections/", places.correction_list, name="place_corrections"),
    path("places/corrections/<int:pk>/withdraw/", places.withdraw, name="withdraw_correction"),
]

api = [
    path("extraction/", events_api.Extraction.as_view(), name="api_extraction"),
    path("events/", events_api.Events.as_view(), name="api_events"),
    path("events/counts/", events_api.EventCounts.as_view(), name="api_event_counts"),
    path("events/export/", events_api.EventExport.as_view(), name="api_event_export"),
    path("events/<int:pk>/label/", events_api.EventLabelling.as_view(), name="api_label_event"),
    path("event-types/", events_api.EventTypes.as_view(), name="api_event_types"),
    path("event-types/preview/", events_api.EventTypePreview.as_view(), name="api_event_type_preview"),
    path("event-types/<int:pk>/", events_api.EventTypeDetail.as_view(), name="api_event_type"),
    path("event-samples/", analyses_api.Samples.as_view(), name="api_event_samples"),
    path("event-samples/<int:pk>/items/", analyses_api.SampleItems.as_view(), name="api_event_sample_items"),
    path("event-sample-items/<int:pk>/", analyses_api.SampleItemDetail.as_view(), name="api_event_sample_item"),
    path("point-tables/", analyses_api.PointTables.as_view(), name="api_point_tables"),
    path("point-tables/<int:pk>/", analyses_api.PointTableDetail.as_view(), name="api_point_table"),
    path("point-tables/<int:pk>/nearness/", analyses_api.PointNearness.as_view(), name="api_nearness"),
    path("places/names/", places_api.PlaceNameList.as_view(), name="api_place_names"),
    path("places/geocode/", places_api.Geocode.as_view(), name="api_geocode"),
    path("places/corrections/", places_api.Corrections.as_view(), name="api_place_corrections"),
    path("places/corrections/<int:pk>/", places_api.CorrectionDetail.as_view(), name="api_place_correction"),
]

urlpatterns = [path("projects/<slug:project>/", include(pages)), path("api/projects/<slug:project>/", include(api))]
